"""Who may use each route of Salvo. tests/privacy visits them all, in every role."""

from tests.support.route_lists import ANYONE, HOST, PLAYER, amend, in_the_admin, listed

ROUTES = {
    **listed("salvo", ANYONE, pages="round picture atom calendar replay"),
    **listed("salvo", PLAYER, forms="orders ahead"),
    **listed(
        "salvo",
        HOST,
        pages="ocean messages workbook shots_csv",
        forms="enter withdraw_orders resolve extend plan_shots declare_draw substitute",
    ),
    **in_the_admin(
        "salvo", "declareddraw elimination orders ordersahead publication retraction round"
    ),
}
amend(ROUTES, "orders", has_fragment=True, has_page=False, fields={"round": 2})
amend(ROUTES, "ahead", fields={"shots-3": "O9"})
amend(ROUTES, "picture", may_be_kept=True)
amend(ROUTES, "replay", queries=("?round=1",))

"""Who may use each route of the radio game. tests/privacy visits them all, in every role."""

from tests.support.route_lists import ANYONE, HOST, PLAYER, SIGNED_IN, amend, in_the_admin, listed

ROUTES = {
    **listed("calls", ANYONE, pages="afloat rival replay fleet csv xlsx"),
    **listed("calls", PLAYER, pages="card proof", forms="publish aim", actions="claim hurry"),
    **listed(
        "calls",
        HOST,
        pages="recommendation history recap review",
        forms="autopilot call playoff verify verify_all cards",
        actions="format",
    ),
    **listed("calls", SIGNED_IN, pages="lengths"),
    **in_the_admin(
        "calls", "afloatcheck call claim disclosure elimination reversal unverifiedfleet"
    ),
}
amend(ROUTES, "call claim lengths verify_all recap recommendation replay verify", has_fragment=True)
amend(ROUTES, "autopilot verify", has_page=False)
amend(ROUTES, "call", queries=("?coordinate=J10", "?draw"))
amend(ROUTES, "afloat rival", queries=("?part=board",), has_fragment=True)
amend(ROUTES, "replay", queries=("?call=25",))
amend(ROUTES, "aim", has_fragment=True, has_page=False)

"""Who may use the site's own routes. tests/privacy visits them all, in every role."""

from django.contrib.contenttypes.models import ContentType

from tests.support.route_lists import ADMIN_SITE, ANYONE, FORM, PAGE, Route, amend, listed

ROUTES = {
    "healthz": Route(ANYONE, PAGE),
    "echo": Route(ANYONE, PAGE, has_page=False),
    "status": Route(ADMIN_SITE, FORM),
    "download_backup": Route(ADMIN_SITE, PAGE, has_page=False),
    **listed("admin", ANYONE, forms="login"),
    **listed(
        "admin",
        ADMIN_SITE,
        pages="index app_list jsi18n autocomplete view_on_site password_change_done",
        forms="password_change auth_user_password_change",
        actions="logout",
    ),
    # The admin's catch-all has no name.
    "admin/(?P<url>.*)$": Route(ADMIN_SITE, FORM, lambda scene: {"url": "no-such-page/"}),
}
amend(ROUTES, "app_list", parameters=lambda scene: {"app_label": "sessions_app"})
amend(ROUTES, "auth_user_password_change", parameters=lambda scene: {"id": scene.host.pk})
amend(
    ROUTES, "autocomplete", queries=("?app_label=sessions_app&model_name=entry&field_name=session",)
)
amend(
    ROUTES,
    "view_on_site",
    parameters=lambda scene: {
        "content_type_id": ContentType.objects.get_for_model(scene.session).pk,
        "object_id": scene.session.pk,
    },
)

"""Who may use each route of the accounts app. tests/privacy visits them all, in every role."""

from accounts.domain.hosts import password_path
from tests.support.route_lists import ADMIN, ANYONE, SIGNED_IN, amend, in_the_admin, listed

ROUTES = {
    **listed("accounts", ANYONE, forms="login setup invitation new_password", actions="logout"),
    **listed("accounts", SIGNED_IN, forms="profile password"),
    **listed("accounts", ADMIN, forms="invitations", actions="revoke_invitation password_link"),
    **in_the_admin("accounts", "invitation user"),
}
amend(ROUTES, "setup", has_page=False)
amend(ROUTES, "setup invitation", parameters=lambda scene: {"token": scene.invitation.token})
amend(ROUTES, "revoke_invitation", parameters=lambda scene: {"pk": scene.invitation.pk})
amend(
    ROUTES,
    "new_password",
    parameters=lambda scene: {"token": password_path(scene.host).split("/")[-2]},
)

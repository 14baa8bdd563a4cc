from django.urls import path

from accounts.views import invitations, links, own

app_name = "accounts"
urlpatterns = [
    path("login/", own.SignIn.as_view(), name="login"),
    path("logout/", own.SignOut.as_view(), name="logout"),
    path("profile/", own.profile, name="profile"),
    path("password/", own.ChangePassword.as_view(), name="password"),
    path("setup/<slug:token>/", links.accept, {"is_setup": True}, name="setup"),
    path("invitation/<slug:token>/", links.accept, {"is_setup": False}, name="invitation"),
    path("new-password/<slug:slug>/<slug:token>/", links.new_password, name="new_password"),
    path("invitations/", invitations.invitations, name="invitations"),
    path("invitations/<int:pk>/revoke/", invitations.revoke, name="revoke_invitation"),
    path("hosts/<slug:slug>/password-link/", invitations.password_link, name="password_link"),
]

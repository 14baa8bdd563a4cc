from django.urls import path

from accounts.views import account, invitations

app_name = "accounts"
urlpatterns = [
    path("login/", account.SignIn.as_view(), name="login"),
    path("logout/", account.SignOut.as_view(), name="logout"),
    path("profile/", account.profile, name="profile"),
    path("password/", account.ChangePassword.as_view(), name="password"),
    path("setup/<slug:token>/", invitations.accept, {"is_setup": True}, name="setup"),
    path("invitation/<slug:token>/", invitations.accept, {"is_setup": False}, name="invitation"),
    path("new-password/<slug:slug>/<slug:token>/", account.new_password, name="new_password"),
    path("invitations/", invitations.invitations, name="invitations"),
    path("invitations/<int:pk>/revoke/", invitations.revoke, name="revoke_invitation"),
    path("hosts/<slug:slug>/password-link/", account.password_link, name="password_link"),
]

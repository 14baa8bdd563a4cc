"""A host's own account: signing in and out, their name and their password."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from accounts.domain import hosts
from accounts.forms import ChangePasswordForm, NewPasswordForm, ProfileForm, SignInForm
from accounts.models import User
from accounts.views.access import UnknownLink, private_link, signed_in_admin, signed_in_host
from common.addresses import absolute_url
from common.refusals import form_status

_PAGE_METHODS = ["get", "head", "post"]


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/login.html"
    http_method_names = _PAGE_METHODS

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(is_set_up=User.objects.admins().exists(), **kwargs)

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=form_status(form))


class SignOut(auth_views.LogoutView):
    next_page = "accounts:login"
    http_method_names = ["post"]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().post(request, *args, **kwargs)
        messages.success(request, _("You are signed out."))
        return response


class ChangePassword(SuccessMessageMixin[Any], auth_views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"
    http_method_names = _PAGE_METHODS
    success_url = reverse_lazy("accounts:profile")
    success_message = gettext_lazy("Your password is changed. Your other devices are signed out.")

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=form_status(form))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def profile(request: HttpRequest) -> HttpResponse:
    host = signed_in_host(request)
    form = ProfileForm(
        request.POST if request.method == "POST" else None,
        initial={"display_name": host.display_name},
    )
    if form.is_valid():
        hosts.rename_host(host, form.cleaned_data["display_name"])
        messages.success(request, _("Players now see you as %(name)s.") % {"name": host})
        return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form}, status=form_status(form))


@private_link
def new_password(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """Set a password from a reset link.

    This uses Django's token but not its view. That moves the token from the address to a session
    on a GET, so a link that is opened in a chat app is dead when passed on to the phone's browser.
    Nor does it check the token under a lock on saving, so two requests could both use it.
    """
    host = User.objects.filter(slug=slug).first()
    if host is None or not hosts.is_password_token(host, token):
        raise UnknownLink(hosts.PASSWORD_LINK_SPENT)
    form = NewPasswordForm(host, request.POST if request.method == "POST" else None)
    if form.is_valid():
        auth.login(request, hosts.reset_password(host, token, form.cleaned_data["password1"]))
        done = _("Your password is changed. You sign in as %(username)s.")
        messages.success(request, done % {"username": host.username})
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/new_password.html", {"form": form}, status=form_status(form))


@login_required
@require_POST
def password_link(request: HttpRequest, slug: str) -> HttpResponse:
    signed_in_admin(request)
    host = get_object_or_404(User, slug=slug, is_active=True)
    context = {
        "host": host,
        "link": absolute_url(request, hosts.password_path(host)),
        "lifetime_hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
    }
    return render(request, "accounts/password_link.html", context)

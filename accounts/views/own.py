"""A host's own account: signing in and out, their name and their password."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from accounts import services
from accounts.forms import ChangePasswordForm, ProfileForm, SignInForm
from accounts.models import User
from accounts.views.access import signed_in_host
from common.web.status import form_status


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    destination = _destination(request)
    if form.is_valid():
        auth.login(request, form.get_user())
        return redirect(destination or settings.LOGIN_REDIRECT_URL)
    context = {"form": form, "next": destination, "is_set_up": User.objects.admins().exists()}
    return render(request, "accounts/login.html", context, status=form_status(form))


def _destination(request: HttpRequest) -> str:
    path = request.POST.get("next") or request.GET.get("next", "")
    is_on_this_site = path.startswith("/") and url_has_allowed_host_and_scheme(path, None)
    return path if is_on_this_site else ""


@never_cache
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, "You are signed out.")
    return redirect("accounts:login")


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def profile(request: HttpRequest) -> HttpResponse:
    host = signed_in_host(request)
    form = ProfileForm(
        request.POST if request.method == "POST" else None,
        initial={"display_name": host.display_name},
        label_suffix="",
    )
    if form.is_valid():
        services.rename_host(host, form.cleaned_data["display_name"])
        messages.success(request, f"Players now see you as {host}.")
        return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form}, status=form_status(form))


@never_cache
@sensitive_post_parameters()
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    host = signed_in_host(request)
    form = ChangePasswordForm(request.POST if request.method == "POST" else None, host=host)
    if form.is_valid():
        services.change_password(host, form.cleaned_data["password1"])
        auth.update_session_auth_hash(request, host)
        messages.success(request, "Your password is changed. Your other devices are signed out.")
        return redirect("accounts:profile")
    return render(request, "accounts/password.html", {"form": form}, status=form_status(form))

"""What hosts type: sign-in, a new account, their name and their password."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.domain import hosts, throttle
from accounts.models import USERNAME_TAKEN, User, fold_username
from common import refusals
from common.fields import LineField


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy(
            "That sign-in name and password do not match an active account."
        )
    }
    request: HttpRequest

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(request, *args, **kwargs)
        self.fields["username"].label = _("Sign-in name")

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        # The name and the address together: a guesser locks out neither the people beside them
        # nor the real host, who may be running a game from somewhere else.
        name = fold_username(self.cleaned_data["username"])
        key = f"{throttle.client_address(self.request)} {name}"
        with refusals.as_invalid(), throttle.attempt("sign-in", key):
            return super().clean()


class ProfileForm(forms.Form):
    display_name = LineField(
        label=gettext_lazy("Public name"),
        max_length=40,
        required=False,
        help_text=gettext_lazy(
            "What players see: your name, call sign or club. "
            "If you leave it empty, they see your sign-in name."
        ),
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )


class NewPasswordForm(auth_forms.SetPasswordMixin, forms.Form):  # type: ignore[type-arg]
    """The two fields that a new account, a password link and a change of password share."""

    password1, password2 = auth_forms.SetPasswordMixin.create_password_fields(
        gettext_lazy("New password"), gettext_lazy("The same password again")
    )
    password1.help_text = gettext_lazy("A few unrelated words make a good one.")
    password2.help_text = ""
    error_messages = {
        "password_mismatch": gettext_lazy("The two passwords differ. Type them both again.")
    }

    def __init__(self, user: User, data: Any = None, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.user = user

    def clean(self) -> dict[str, Any]:
        self.validate_passwords()
        self.validate_password_for_user(self.user, "password1")
        return self.cleaned_data


class ChangePasswordForm(NewPasswordForm):
    old_password = forms.CharField(
        label=gettext_lazy("Present password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    field_order = ["old_password"]

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        with refusals.as_invalid(), throttle.attempt("password", self.user.slug):
            if not self.user.check_password(password):
                raise ValidationError(_("That is not your present password."))
        return password

    def save(self) -> User:
        hosts.change_password(self.user, self.cleaned_data["password1"])
        return self.user


class NewHostForm(NewPasswordForm, ProfileForm):
    username = auth_forms.UsernameField(
        label=gettext_lazy("Sign-in name"),
        max_length=40,
        help_text=gettext_lazy("One word, such as your call sign. Capitals do not matter."),
        validators=[
            UnicodeUsernameValidator(
                message=gettext_lazy("Use only letters, digits and . - _ + @, no spaces.")
            )
        ],
    )

    field_order = ["username", "display_name"]

    def __init__(self, data: Any = None) -> None:
        super().__init__(User(), data)
        self.fields["password1"].label = _("Password")

    def clean_username(self) -> str:
        # The password, which is cleaned later, must not resemble it.
        username: str = self.cleaned_data["username"]
        self.user.username = username
        if User.objects.filter(folded_username=fold_username(username)).exists():
            raise ValidationError(USERNAME_TAKEN)
        return username


class InvitationForm(forms.Form):
    note = LineField(
        label=gettext_lazy("Who is it for?"),
        max_length=80,
        required=False,
        help_text=gettext_lazy("A reminder that only admins see."),
    )

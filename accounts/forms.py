"""What hosts type: sign-in, a new account, their name and their password."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts import throttle
from accounts.models import USERNAME_TAKEN, User
from accounts.rules.names import fold_username
from common.web.fields import LineField


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That sign-in name and password do not match an active account."
    }
    request: HttpRequest

    def __init__(self, request: HttpRequest, data: Any = None) -> None:
        super().__init__(request, data, label_suffix="")
        self.fields["username"].label = "Sign-in name"

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        # The name and the address together: a guesser locks out neither the people beside them
        # nor the real host, who may be running a game from somewhere else.
        name = fold_username(self.cleaned_data["username"])
        try:
            with throttle.attempt("sign-in", f"{throttle.client_address(self.request)} {name}"):
                return super().clean()
        except throttle.Throttled as refusal:
            raise ValidationError(str(refusal), code="throttled") from refusal


class ProfileForm(forms.Form):
    display_name = LineField(
        label="Public name",
        max_length=40,
        required=False,
        help_text="What players see: your name, call sign or club. "
        "If you leave it empty, they see your sign-in name.",
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, help_text=help_text, widget=widget)


class NewPasswordForm(forms.Form):
    password1 = _password_field(
        "New password", "new-password", "A few unrelated words make a good one."
    )
    password2 = _password_field("The same password again", "new-password")

    def __init__(self, data: Any = None, *, host: User) -> None:
        super().__init__(data, label_suffix="")
        self.host = host

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        password_validation.validate_password(password, self.host)
        return password

    def clean_password2(self) -> str:
        again: str = self.cleaned_data["password2"]
        if again != self.cleaned_data.get("password1", again):
            raise ValidationError("The two passwords differ. Type them both again.")
        return again


class ChangePasswordForm(NewPasswordForm):
    old_password = _password_field("Present password", "current-password")

    field_order = ["old_password"]

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        try:
            with throttle.attempt("password", self.host.slug):
                if not self.host.check_password(password):
                    raise ValidationError("That is not your present password.")
        except throttle.Throttled as refusal:
            raise ValidationError(str(refusal), code="throttled") from refusal
        return password


class NewHostForm(NewPasswordForm, ProfileForm):
    username = auth_forms.UsernameField(
        label="Sign-in name",
        max_length=40,
        help_text="One word, such as your call sign. Capitals do not matter.",
        validators=[
            UnicodeUsernameValidator(message="Use only letters, digits and . - _ + @, no spaces.")
        ],
    )

    field_order = ["username", "display_name"]

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, host=User())
        self.fields["password1"].label = "Password"

    def clean_username(self) -> str:
        # The password, which is cleaned later, must not resemble it.
        username: str = self.cleaned_data["username"]
        self.host.username = username
        if User.objects.filter(folded_username=fold_username(username)).exists():
            raise ValidationError(USERNAME_TAKEN)
        return username


class InvitationForm(forms.Form):
    note = LineField(
        label="Who is it for?",
        max_length=80,
        required=False,
        help_text="A reminder that only admins see.",
    )

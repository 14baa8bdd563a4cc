from django import forms

from common.web.fields import LineField
from sessions_app.forms.actions import AS_TYPED
from sessions_app.forms.fields import SwitchField


class OptionsForm(forms.Form):
    playoff = SwitchField(
        initial=True,
        label="Hold a playoff if nobody wins",
        help_text="The fleets that the final call sank play again, with new fleets.",
    )


class VerifyForm(forms.Form):
    name = LineField(required=False, widget=forms.TextInput(AS_TYPED))
    seed = LineField(label="Fleet Seed", required=False, widget=forms.TextInput(AS_TYPED))

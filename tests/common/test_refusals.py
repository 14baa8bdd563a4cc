from datetime import timedelta

import pytest
from django import forms

from accounts.domain.throttle import Throttled
from common import refusals
from common.errors import Refused
from common.refusals import form_status


class NameForm(forms.Form):
    name = forms.CharField()


@pytest.mark.parametrize(
    ("refusal", "status"), [(Refused("100% taken."), 422), (Throttled(timedelta(minutes=1)), 429)]
)
def test_a_refusal_stands_beside_what_was_typed(refusal, status):
    form = NameForm({"name": "Ada"})
    with refusals.shown_on(form, "name"):
        raise refusal
    assert form.errors == {"name": [str(refusal)]}
    assert form["name"].value() == "Ada"
    assert form_status(form) == status


def test_a_fault_is_not_taken_for_a_refusal():
    with pytest.raises(KeyError), refusals.shown_on(NameForm({"name": "Ada"})):
        raise KeyError


def test_a_form_that_is_not_shown_again_is_refused_with_its_first_error():
    assert refusals.cleaned(NameForm({"name": " Ada "})) == {"name": "Ada"}
    with pytest.raises(Refused, match="required"):
        refusals.cleaned(NameForm({}))

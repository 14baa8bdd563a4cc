import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from accounts.models import User


def test_a_host_is_shown_by_their_public_name(ada, hal):
    assert (str(hal), str(ada)) == ("Harbour Net", "Ada")


def test_the_slug_outlasts_every_name(hal):
    slug = hal.slug
    hal.username, hal.display_name = "other", "Other\u202e"
    hal.save()
    hal.refresh_from_db()
    assert (hal.slug, hal.display_name) == (slug, "Other")
    assert "hal" not in slug


@pytest.mark.parametrize(("first", "second"), [("k1abc", "K1ABC"), ("Åsa", "åSA"), ("ＡＢ", "ab")])
def test_sign_in_names_are_unique_whatever_their_case(db, first, second):
    host = User.objects.create_user(first)
    assert User.objects.get_by_natural_key(second) == host
    with pytest.raises(ValidationError, match="already signs in"):
        User(username=second).clean()
    with pytest.raises(IntegrityError):
        User.objects.create_user(second)

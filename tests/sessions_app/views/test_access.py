import pytest

from common.errors import Refused
from sessions_app.domain import joining, roster
from sessions_app.domain.creation import create_session
from tests.support.games import device_of, phone_of
from tests.support.visits import assert_refused, send

pytestmark = pytest.mark.django_db


def test_a_refusal_that_no_form_shows_gets_a_page(host, monkeypatch):
    def deleted_meanwhile(session, entry):
        raise Refused("This session has been deleted.")

    session = create_session(host, mode="radio", title="Net")
    joining.join(session, device_of("Ada"), "Ada")
    monkeypatch.setattr(roster, "note_board_opened", deleted_meanwhile)
    assert_refused(send(phone_of("Ada"), session, "opened"), "This session has been deleted.")

import pytest

from sessions_app.domain import roster
from sessions_app.domain.creation import create_session
from tests.support.visits import look, visit

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("mode", "is_radio"), [("radio", True), ("salvo", False)])
def test_only_the_radio_games_pages_speak_of_seeds_seals_and_paper(
    client, host, host_client, mode, is_radio
):
    session = create_session(host, mode=mode, title="Net", prize="A mug")
    [entry] = roster.add_players(session, host, ["Ada"])
    for page in (visit(client, session, "roster"), look(host_client, session, "players")):
        assert ("<th>Fleet Seed</th>" in page.text) == is_radio
        assert (f'<td><span class="code">{entry.seed}</span>' in page.text) == is_radio
    assert ("Sealed until" in client.get(session.get_absolute_url()).text) == is_radio
    assert ("not your Fleet Seed" in visit(client, session, "rejoin").text) == is_radio
    assert ('name="paper"' in look(host_client, session, "add").text) == is_radio
    assert ('name="sealed"' in look(host_client, session, "settings").text) == is_radio

import io
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from battleship_site.cli import main
from battleship_site.cli.verify import Unreadable, read_record
from sessions_app.records.closing import closing_fingerprint
from tests.support.radio import radio
from tests.support.records import GONE, closed_radio, damaged, eventful_radio, record_of
from tests.support.salvo import closed_salvo
from tests.support.scratch import rolled_back

both_games = pytest.mark.parametrize("mode", ["radio", "salvo"])


@pytest.fixture(scope="module")
def records(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), rolled_back():
        host = User.objects.create_user("organizer")
        with rolled_back():
            unclosed = record_of(eventful_radio(host))
        return {
            "unclosed": unclosed,
            "radio": record_of(closed_radio(host)),
            "salvo": record_of(closed_salvo(host)),
            "unlocked": record_of(radio(host, locked=False)),
        }


@pytest.fixture
def verify(tmp_path, capsys):
    """Run the command on a record, or on a file's bytes. Gives its status and all that it said."""

    def run(content, *options):
        file = tmp_path / "record.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return main(["verify", *options, str(file)]), "".join(capsys.readouterr())

    return run


@both_games
def test_it_needs_no_site(records, mode, tmp_path):
    (tmp_path / "record.json").write_text(json.dumps(records[mode]))
    environment = {
        **os.environ,
        "BATTLESHIP_DATA_DIR": str(tmp_path / "data"),
        "DATABASE_URL": "nonsense",
        "DJANGO_SETTINGS_MODULE": "nowhere",
        "PYTHONIOENCODING": "ascii",
    }
    command = [sys.executable, "-m", "battleship_site", "verify", str(tmp_path / "record.json")]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert "the record holds together" in done.stdout
    assert "Ada" in done.stdout.partition("\nConfirmed:")[2].partition("\nNot confirmed:")[0]
    assert [file.name for file in tmp_path.iterdir()] == ["record.json"]


@both_games
def test_the_fingerprint_is_compared_however_it_was_noted(records, verify, mode):
    record = records[mode]
    assert "give that with --fingerprint" in verify(record)[1]
    digits = record["fingerprint"]
    spaced = " ".join(digits[start : start + 4] for start in range(0, 64, 4))
    for noted in (digits, spaced.upper(), f"Fingerprint: {digits}\n"):
        status, said = verify(record, "--fingerprint", noted)
        assert status == 0
        assert "The fingerprint is the one that you gave." in said
    status, said = verify(record, "--fingerprint", "0" * 64)
    assert status == 1
    assert "not the one that you gave" in said


@pytest.mark.parametrize(("noted", "flaw"), [("", "0"), ("abc", "3"), ("o" * 64, '"o"')])
def test_a_mistyped_fingerprint_is_no_fault_of_the_record(records, verify, noted, flaw):
    status, said = verify(records["radio"], "--fingerprint", noted)
    assert status == 2
    assert said.endswith(f"and this has {flaw}.\n")


@pytest.mark.parametrize(
    ("mode", "path", "value", "named"),
    [
        ("radio", ["roster", 1, "seed"], 1008, "Fleet Seed"),
        ("radio", ["roster", 1, "fleet_key"], "ab" * 32, "fleet key of Bjørn"),
        ("radio", ["calls", 3], "Z9", "Call 4"),
        ("radio", ["outcome", "winner"], "Cy", "outcome"),
        ("radio", ["mode"], "salvo", "algorithm"),
        ("radio", ["mode"], "chess", "mode"),
        ("salvo", ["roster", 1, "name"], "Bob", "name"),
        ("salvo", ["game_key"], "ab" * 32, "game key"),
        ("salvo", ["orders", 0, "shots"], ["O15"], "O15"),
        ("salvo", ["outcome", "winner"], "Cy", "outcome"),
    ],
)
def test_a_fault_is_named_and_gives_status_1(records, verify, mode, path, value, named):
    status, said = verify(damaged(records[mode], path, value))
    assert status == 1
    assert said.startswith("FAULT: ")
    assert named in said


SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "PowerShell": lambda text: f"{text}\n".replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "end-of-file mark": lambda text: f"{text}\r\n\x1a".encode(),
    "sorted, tabs": lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_does_not_matter_how_the_file_was_saved(records, verify, way):
    text = json.dumps(records["radio"], ensure_ascii=False, indent=1)
    assert verify(SAVED[way](text)) == (0, verify(records["radio"])[1])


def test_it_reads_standard_input(records, monkeypatch):
    content = io.BytesIO(json.dumps(records["salvo"]).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
    assert main(["verify", "-"]) == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \r\n", "is empty"),
        (b"<!doctype html>", "is a web page"),
        (b'{"format": "radio', "line 1, column 12"),
        (b'{"name": "Bj\xf8rn"}', "is not UTF-8 or UTF-16"),
        (b"[1]", "not the record of a game"),
        (b'{"format": "radio-battleship-record", "version": 4}', "format version 4"),
        (b'{"winner": "Ada", "winner": "Cy"}', '"winner" twice'),
        pytest.param(b"[" * 100_000, "too deep", id="deep"),
        pytest.param(b"9" * 5000, "too long", id="long"),
    ],
)
def test_what_is_no_record_gives_the_cause_and_status_2(verify, content, cause):
    status, said = verify(content)
    assert status == 2
    assert cause in said


def test_what_cannot_be_checked_gives_status_2(records, verify, tmp_path, capsys, monkeypatch):
    status, said = verify(records["unlocked"])
    assert (status, "has not been locked" in said) == (2, True)
    for name, cause in [(tmp_path / "lost", "cannot be read"), ("http://localhost/", "Download")]:
        assert main(["verify", str(name)]) == 2
        assert cause in capsys.readouterr().err
    monkeypatch.setattr("battleship_site.cli.verify.SIZE_LIMIT", 10)
    assert "is larger than" in verify(records["radio"])[1]


def test_a_record_cannot_steer_the_terminal(records, verify):
    text = "\x1b[2J\u202e\nConfirmed:\ud800"
    for path in (["title"], ["claims", 0, "name"]):
        first_line = verify(damaged(records["radio"], path, text))[1].partition("\n")[0]
        assert first_line.isprintable()
        assert "Confirmed:" in first_line


_START = '{"format": "radio-battleship-record", "version": '


@given(
    st.binary()
    | st.builds(
        lambda start, rest, encoding: (start + rest).encode(encoding),
        st.sampled_from(["", _START]),
        st.text('1{}[]":, \ufeffé', max_size=8),
        st.sampled_from(["utf-8", "utf-16", "utf-32-be"]),
    )
)
def test_any_file_gives_a_record_or_a_sentence(content):
    try:
        answer = f"{read_record(content)['format']}."
    except Unreadable as problem:
        answer = str(problem)
    assert answer.endswith(".")


def test_the_first_line_of_an_unclosed_record_says_what_was_not_checked(records, verify):
    status, said = verify(records["unclosed"])
    first = said.splitlines()[0]
    assert status == 0
    assert "NOT CHECKED: which fleets were hit or sunk, the disqualifications" in first
    assert "holds together" not in said


@both_games
def test_the_closing_fingerprint_is_compared_however_it_was_noted(records, verify, mode):
    digest = records[mode]["closing_fingerprint"]
    status, said = verify(records[mode], "--closing", f"Closing fingerprint: {digest.upper()}")
    assert (status, "unchanged since the close" in said.splitlines()[0]) == (0, True)
    assert "Not checked: changes since the close" in verify(records[mode])[1].splitlines()[0]
    assert verify(records[mode], "--closing", "0" * 64)[0] == 1
    assert verify(records[mode], "--closing", digest[:-1])[0] == 2


def test_a_rewritten_record_that_holds_together_fails_the_closing_fingerprint(records, verify):
    noted = records["radio"]["closing_fingerprint"]
    rewritten = damaged(records["radio"], ("moves", 0, "source"), "random")
    assert "not the one it states" in verify(rewritten)[1]
    for stated in (closing_fingerprint(rewritten), GONE):
        forged = damaged(rewritten, ("closing_fingerprint",), stated)
        assert verify(forged)[0] == 0
        status, said = verify(forged, "--closing", noted)
        assert (status, "has changed since the close" in said) == (1, True)


def test_an_unclosed_record_is_not_the_one_that_was_closed(records, verify):
    noted = records["radio"]["closing_fingerprint"]
    status, said = verify(records["unclosed"], "--closing", noted)
    assert (status, "this record is not closed" in said) == (1, True)

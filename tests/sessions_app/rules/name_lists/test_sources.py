import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessions_app.rules.name_lists.sources import read_file
from tests.sessions_app.rules.name_lists.reading import (
    NAMES,
    SEEDED,
    TABLE,
    problem_with,
    ticked,
)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings(encoding):
    assert ticked(TABLE.encode(encoding)) == NAMES


def test_a_guessed_encoding_is_reported():
    [unicode], [other] = (read_file(TABLE.encode(name)) for name in ("utf-8", "cp1252"))
    assert (unicode.is_encoding_guessed, other.is_encoding_guessed) == (False, True)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "no_names"),
        (b"1.\n2.\n---", "no_names"),
        (b"a\n" * 2**20, "too_many_names"),
        (b"%PDF-1.7", "not_a_list"),
        (b"Ann\nBea\n\x01\x02", "not_a_list"),
        (b"START-OF-LOG: 3.0\nADDRESS: 1 High St\nQSO: 7040 CW 2026-01-01 0000 K1A", "contest_log"),
        (b"QSO:  7040 CW 2026-01-01 0000 K1A 599 CT W2B 599 NY", "contest_log"),
        (b"\xef\xbb\xbfBEGIN:VCARD\r\nFN:Ada\r\nADR:;;1 High St;Leeds\r\nEND:VCARD", "vcard"),
        ("Ann\nBea".encode("utf-16")[:-1], "not_a_list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, problem):
    assert problem_with(content) == problem


@SEEDED
@given(
    st.lists(
        st.from_regex(r'K[a-cé,;|"]{0,6}z', fullmatch=True), min_size=1, max_size=6, unique=True
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_survive_any_csv_dialect(names, separator, encoding, quoting):
    file = io.StringIO()
    rows = [("No", "Name"), *enumerate(names)]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert ticked(file.getvalue().encode(encoding)) == names


def test_reading_needs_no_django():
    code = "import sys, sessions_app.rules.name_lists.sources; sys.exit('django' in sys.modules)"
    root = Path(__file__).parents[4]
    assert subprocess.run([sys.executable, "-c", code], cwd=root).returncode == 0

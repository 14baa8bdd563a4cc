"""Check a game's record.json or a player's proof.json. It needs no site, database or network.

The exit status is 0 if the record holds together, 1 if it has a fault, and 2 if it could not be
checked.
"""

import argparse
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from battleship_site.cli.record_files import SIZE_LIMIT, Unreadable, read_record
from calls.records import verify as radio
from salvo.records import verify as salvo
from sessions_app.records.reader import Fields, Findings, RecordError, check_envelope, show

_VERIFIERS = {"radio": radio.verify, "salvo": salvo.verify}
_FAULT, _NOT_CHECKED = 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD.json", help="the file, or - for standard input")
    parser.add_argument(
        "--fingerprint",
        metavar="HEX",
        help="the registration fingerprint as you noted it at the lock, in quotes if it has spaces",
    )


def run(arguments: argparse.Namespace) -> int:
    noted = arguments.fingerprint and _plain_hex(arguments.fingerprint)
    if noted is not None and not re.fullmatch("[0-9a-f]{64}", noted):
        _say(f"--fingerprint takes 64 digits and letters from a to f, and {_flaw(noted)}.")
        return _NOT_CHECKED
    try:
        record = read_record(_content(arguments.record))
        findings = check(record, noted)
    except Unreadable as problem:
        _say(f"{'The input' if arguments.record == '-' else arguments.record} {problem}")
        return _NOT_CHECKED
    except RecordError as fault:
        _say(f"FAULT: {fault}")
        return _FAULT
    for line in _report(record, findings):
        _say(line, sys.stdout)
    return 0


def check(record: dict[str, Any], noted_fingerprint: str | None = None) -> Findings:
    """Check a record of either game. Raises `RecordError`, or `Unreadable` before the lock."""
    fields = Fields(record)
    verify = _VERIFIERS[fields.choice("mode", _VERIFIERS)]
    if not any(fields.has(key) for key in ("locked_at", "fingerprint", "outcome")):
        raise Unreadable("is of a roster that has not been locked, so there is nothing to check.")
    check_envelope(fields)
    if noted_fingerprint not in (None, record["fingerprint"]):
        raise RecordError(
            f"The record's fingerprint is {record['fingerprint']}, not the one that you gave: "
            "this is another game, or its roster or keys have changed since the lock."
        )
    findings = verify(record)
    findings.unconfirmed.append("The times, the hosts' names, the announcement and the log.")
    if noted_fingerprint:
        findings.confirmed.insert(0, "The fingerprint is the one that you gave.")
    else:
        findings.unconfirmed.append(
            "That the fingerprint is the one announced at the lock: give that with --fingerprint."
        )
    return findings


def _plain_hex(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed).lower()
    return "".join(filter(str.isalnum, text)).removeprefix("fingerprint")


def _flaw(noted: str) -> str:
    stray = re.search("[^0-9a-f]", noted)
    return f"this has {show(stray[0])}" if stray else f"this has {len(noted)}"


def _content(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            return file.read(SIZE_LIMIT + 1)
    except OSError as error:
        if name.startswith(("http://", "https://")):
            raise Unreadable("is an address. Download the file, and give its name.") from None
        raise Unreadable(f"cannot be read: {error.strerror}.") from None


def _report(record: dict[str, Any], findings: Findings) -> Iterator[str]:
    yield f"Game {record['code']}, {show(record['title'])}: the record holds together."
    yield f"Fingerprint: {record['fingerprint']}"
    sections = {"Confirmed": findings.confirmed, "Not confirmed": findings.unconfirmed}
    for heading, sentences in sections.items():
        if sentences:
            yield from ("", f"{heading}:", *(f"- {sentence}" for sentence in sentences))


def _say(line: str, stream: TextIO | None = None) -> None:
    """A record's text must not steer the terminal, or fail on one that lacks its letters."""
    stream = stream or sys.stderr
    safe = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
    encoding = stream.encoding or "utf-8"
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream)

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
from sessions_app.records.closing import closing_fingerprint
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
    parser.add_argument(
        "--closing", metavar="HEX", help="the closing fingerprint as you noted it at the close"
    )


def run(arguments: argparse.Namespace) -> int:
    noted = {}
    for flag in ("fingerprint", "closing"):
        if (typed := getattr(arguments, flag, None)) is not None:
            noted[flag] = digits = _plain_hex(typed)
            if not re.fullmatch("[0-9a-f]{64}", digits):
                _say(f"--{flag} takes 64 digits and letters from a to f, and {_flaw(digits)}.")
                return _NOT_CHECKED
    try:
        record = read_record(_content(arguments.record))
        findings = check(record, noted.get("fingerprint"), noted.get("closing"))
    except Unreadable as problem:
        _say(f"{'The input' if arguments.record == '-' else arguments.record} {problem}")
        return _NOT_CHECKED
    except RecordError as fault:
        _say(f"FAULT: {fault}")
        return _FAULT
    for line in _report(record, findings, has_closing="closing" in noted):
        _say(line, sys.stdout)
    return 0


def check(
    record: dict[str, Any], noted_fingerprint: str | None = None, noted_closing: str | None = None
) -> Findings:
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
    _check_closing(record, noted_closing, findings)
    return findings


def _check_closing(record: dict[str, Any], noted: str | None, findings: Findings) -> None:
    if record.get("closed_at") is None:
        if noted:
            raise RecordError("You gave a closing fingerprint, but this record is not closed.")
        return
    found = closing_fingerprint(record)
    if record.get("closing_fingerprint") not in (None, found):
        raise RecordError(
            f"The record gives the closing fingerprint {found}, not the one it states."
        )
    if noted not in (None, found):
        raise RecordError(
            f"The record's closing fingerprint is {found}, not the one that you gave: this is "
            "another game, or something that decides the result has changed since the close."
        )
    if noted:
        findings.confirmed.insert(0, "The closing fingerprint is the one that you gave.")
    else:
        findings.unconfirmed.append(
            "That this is the record as it stood at the close: give the closing fingerprint "
            "with --closing."
        )


def _plain_hex(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed).lower()
    return "".join(filter(str.isalnum, text)).removeprefix("closing").removeprefix("fingerprint")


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


def _report(record: dict[str, Any], findings: Findings, has_closing: bool) -> Iterator[str]:
    yield f"Game {record['code']}, {show(record['title'])}: {_summary(record, has_closing)}"
    yield f"Fingerprint: {record['fingerprint']}"
    if record.get("closed_at") and record.get("closing_fingerprint"):
        yield f"Closing fingerprint: {record['closing_fingerprint']}"
    sections = {"Confirmed": findings.confirmed, "Not confirmed": findings.unconfirmed}
    for heading, sentences in sections.items():
        if sentences:
            yield from ("", f"{heading}:", *(f"- {sentence}" for sentence in sentences))


def _summary(record: dict[str, Any], has_closing: bool) -> str:
    """Many people read only the first line, so it names the largest thing that is left open."""
    if record.get("closed_at") is None:
        secret = "which fleets were hit or sunk" if record["mode"] == "radio" else "the results"
        return (
            f"NOT CHECKED: {secret}, the disqualifications, and so the outcome, because the "
            "session is not closed and its keys are secret. No fault was found in the rest."
        )
    rest = "what is listed below as not confirmed"
    if has_closing:
        return f"the record holds together, and is unchanged since the close. Not checked: {rest}."
    return f"the record holds together. Not checked: changes since the close, and {rest}."


def _say(line: str, stream: TextIO | None = None) -> None:
    """A record's text must not steer the terminal, or fail on one that lacks its letters."""
    stream = stream or sys.stderr
    safe = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
    encoding = stream.encoding or "utf-8"
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream)

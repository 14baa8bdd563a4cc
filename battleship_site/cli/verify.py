"""Check a game's record.json or a player's proof.json. It needs no site, database or network.

The exit status is 0 if the record holds together, 1 if it has a fault, and 2 if it could not be
checked.
"""

import argparse
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from calls.records import verify as radio
from salvo.records import verify as salvo
from sessions_app.records.closing import closing_fingerprint
from sessions_app.records.reader import (
    NEWEST_RECORD_VERSION,
    RECORD_FORMAT,
    Fields,
    Findings,
    RecordError,
    check_envelope,
    show,
)

_VERIFIERS = {"radio": radio.verify, "salvo": salvo.verify}
_FAULT, _NOT_CHECKED = 1, 2
# A full roster, with every fleet claimed and verified, comes to about 12 MB.
SIZE_LIMIT = 100 * 2**20

_SAVE_IT = "Save the address that ends in record.json."


class Unreadable(ValueError):
    """The file is no record that can be checked. The text follows the file's name."""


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
        if (typed := getattr(arguments, flag)) is not None:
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


def read_record(content: bytes) -> dict[str, Any]:
    """The record's JSON, if it is of a format and version that this release knows."""
    if len(content) > SIZE_LIMIT:
        raise Unreadable(f"is larger than {SIZE_LIMIT // 2**20} MB, which no record is.")
    record = _parse(_decode(content))
    if not isinstance(record, dict) or record.get("format") != RECORD_FORMAT:
        raise Unreadable(f"is JSON, but not the record of a game. {_SAVE_IT}")
    version = record.get("version")
    if type(version) is not int or not 1 <= version <= NEWEST_RECORD_VERSION:
        raise Unreadable(
            f"has format version {show(version)}, and this release reads versions 1 to "
            f"{NEWEST_RECORD_VERSION}."
        )
    return record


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


def _decode(content: bytes) -> str:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        # Guessing a code page could change a name, and so report a fault that is not there.
        raise Unreadable("is not UTF-8 or UTF-16 text. Download it again.") from None
    # Some tools add a second byte-order mark, or DOS's end-of-file mark.
    return text.lstrip("\ufeff").rstrip("\x1a\x00")


def _parse(text: str) -> Any:
    if not text.strip():
        raise Unreadable("is empty.")
    if text.lstrip().startswith("<"):
        raise Unreadable(f"is a web page. {_SAVE_IT}")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"is not whole JSON (line {error.lineno}, column {error.colno}: {error.msg}). "
            "Download it again."
        ) from None
    except Unreadable:
        raise
    except (RecursionError, ValueError):
        raise Unreadable("holds a number too long or lists too deep for any record.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader could believe the first of two values while the check is made on the second."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise Unreadable(f"gives {show(key)} twice in one object. Download it again.")
        values[key] = value
    return values

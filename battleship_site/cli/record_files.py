"""Reading a record from a file, however a browser, editor or shell saved it."""

import json
from typing import Any

from sessions_app.records.reader import NEWEST_RECORD_VERSION, RECORD_FORMAT, show

# A full roster, with every fleet claimed and verified, comes to about 12 MB.
SIZE_LIMIT = 100 * 2**20

_SAVE_IT = "Save the address that ends in record.json."


class Unreadable(ValueError):
    """The file is no record that can be checked. The text follows the file's name."""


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

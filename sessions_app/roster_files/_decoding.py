"""Turns a saved text file into text, whichever program saved it."""

import codecs
import re

from sessions_app.roster_files._model import RosterFileError

SAVE_AS = "save it as CSV or xlsx, or paste the names"

_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it comes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Office file (xls or doc), or one with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<?xml": "an XML document",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
}
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19]")
_GUESSED = "The file is not Unicode, so it was read as Windows-1252: check any accented names."


def decode(content: bytes) -> tuple[str, list[str]]:
    """The file's text, and a note for the host if its encoding had to be assumed."""
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise RosterFileError(f"That file is {kind}: {SAVE_AS}.")
    notes = []
    if encoding := _wide_encoding(content):
        text = _decode_wide(content, encoding)
    else:
        try:
            text = content.decode()
        except UnicodeDecodeError:
            # Line by line, since a list that several people added to may mix the two.
            text = "".join(map(_decode_line, content.splitlines(keepends=True)))
            notes.append(_GUESSED)
    text = text.rstrip("\0\x1a")
    if found := _NOT_TEXT.search(text):
        row = text.count("\n", 0, found.start()) + 1
        raise RosterFileError(f"Row {row:,} of that file is not text: {SAVE_AS}.")
    return text, notes


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero byte beside each line break and Latin letter.
    start = content[:4096].rstrip(b"\0")
    even, odd = start[::2].count(0), start[1::2].count(0)
    if len(content) % 2 or max(even, odd) < max(1, len(start) // 50):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decode_wide(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        row = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise RosterFileError(f"That file is damaged at row {row:,}: {SAVE_AS}.") from error


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")

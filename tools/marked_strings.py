"""Finding every string that is marked for translation, with no gettext program."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]

_FOLDERS = (
    *("accounts", "battleship_site", "calls", "common", "fleets", "outbox", "salvo", "series"),
    *("sessions_app", "static/js", "templates"),
)
_KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_noop": None,
    **{
        f"{name}_lazy": DEFAULT_KEYWORDS[name]
        for name in ("gettext", "ngettext", "pgettext", "npgettext")
    },
}
# Django rewrites a template as calls to gettext among rows of filler letters.
_CALL_IN_TEMPLATE = re.compile(
    r"""\b(?:n?p?gettext|_)\((?:u?'(?:\\.|[^'\\])*'|u?"(?:\\.|[^"\\])*"|[^)'"])*\)"""
)


def marked_strings() -> Catalog:
    """Each with the files that it is in, but no line numbers, which would change at every edit."""
    catalog = Catalog()
    for file in _source_files():
        method, code = _as_code(file)
        place = [(file.relative_to(ROOT).as_posix(), None)]
        found = extract(method, io.BytesIO(code.encode()), _KEYWORDS, ["Translators:"])
        for _line, message, comments, context in found:
            catalog.add(message, locations=place, auto_comments=comments, context=context)  # type: ignore[arg-type]
    return catalog


def _source_files() -> Iterator[Path]:
    for folder in _FOLDERS:
        for file in sorted((ROOT / folder).rglob("*")):
            if file.suffix in (".py", ".js", ".html", ".txt") and "migrations" not in file.parts:
                yield file


def _as_code(file: Path) -> tuple[str, str]:
    text = file.read_text(encoding="utf-8")
    if file.suffix in (".py", ".js"):
        return "python" if file.suffix == ".py" else "javascript", text
    return "python", "\n".join(_CALL_IN_TEMPLATE.findall(templatize(text, origin=str(file)))) + "\n"

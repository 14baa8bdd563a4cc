"""Bring the catalogues up to date with the source, compile them, and list what is left to do.

The compiled files are committed, so that no install needs a gettext program.
"""

import io
import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from gettext import GNUTranslations
from pathlib import Path

import django
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation.template import templatize

from battleship_site import __version__

# What a translation must carry over unchanged: named places, and markup.
_PLACE = re.compile(r"%\(\w+\)[sd]|%%|%|\{\w*\}|</?[a-z][^>]*>")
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


def languages() -> list[str]:
    return [code for code, _name in settings.LANGUAGES if code != "en"]


def po_file(language: str) -> Path:
    return ROOT / "battleship_site" / "locale" / language / "LC_MESSAGES" / "django.po"


def read(language: str) -> Catalog:
    if not po_file(language).exists():
        return Catalog(
            locale=language,
            header_comment="# docs/languages.md has the glossary, and says how to change this.",
            project="Radio Battleship",
            version=__version__,
            msgid_bugs_address="none",
            last_translator="model-translated",
            language_team="none",
            revision_date=datetime.now(UTC),
            fuzzy=False,
        )
    with po_file(language).open("rb") as file:
        return read_po(file, locale=language)


def update(language: str, source: Catalog) -> None:
    catalog = read(language)
    catalog.update(source, no_fuzzy_matching=True, update_creation_date=False)
    po_file(language).parent.mkdir(parents=True, exist_ok=True)
    with po_file(language).open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, sort_by_file=True)
    _mo_file(language).write_bytes(_compiled(catalog))
    _script_file(language).write_text(_script(catalog), encoding="utf-8")


def faults(language: str, source: Catalog) -> Iterator[str]:
    """Every way in which this language's files are out of step with the source."""
    catalog = read(language)
    wanted = {(message.id, message.context): message for message in source if message.id}
    present = {(message.id, message.context): message for message in catalog if message.id}
    for key in wanted:
        if key not in present or present[key].fuzzy or not all(_forms(present[key].string)):
            yield f"missing: {key[0]!r}"
        elif not places_match(present[key]):
            yield f"other places or markup: {key[0]!r}"
    yield from (f"no longer used: {key[0]!r}" for key in present if key not in wanted)
    is_compiled = _contents(_mo_file(language).read_bytes()) == _contents(_compiled(catalog))
    if not is_compiled or _script_file(language).read_text(encoding="utf-8") != _script(catalog):
        yield "not compiled: run scripts/translations"


def places_match(message: Message) -> bool:
    """A form may use any place that the English has, and must use those of its own English form."""
    english = [set(_PLACE.findall(form)) for form in _forms(message.id)]
    return all(
        english[min(index, len(english) - 1)] <= set(_PLACE.findall(form)) <= set.union(*english)
        for index, form in enumerate(_forms(message.string))
    )


def main() -> int:
    django.setup()
    source, found = marked_strings(), []
    for language in sys.argv[1:] or languages():
        update(language, source)
        found += [f"{language}: {fault}" for fault in faults(language, source)]
    print("\n".join(found) or "Every catalogue is complete.")
    return 1 if found else 0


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


def _forms(text: str | list[str] | tuple[str, ...] | None) -> list[str]:
    return list(text) if isinstance(text, list | tuple) else [text or ""]


def _mo_file(language: str) -> Path:
    return po_file(language).with_suffix(".mo")


def _script_file(language: str) -> Path:
    return ROOT / "static" / "js" / "catalogues" / f"{language}.js"


def _compiled(catalog: Catalog) -> bytes:
    file = io.BytesIO()
    write_mo(file, catalog)
    return file.getvalue()


def _contents(compiled: bytes) -> dict[object, str]:
    """Without the header, which names the version of Babel that wrote it."""
    messages: dict[object, str] = vars(GNUTranslations(io.BytesIO(compiled)))["_catalog"]
    return {key: text for key, text in messages.items() if key}


def _script(catalog: Catalog) -> str:
    sentences = {
        _forms(message.id)[0]: message.string
        for message in catalog
        if any(name.endswith(".js") for name, _line in message.locations)
        and all(_forms(message.string))
    }
    listed = json.dumps(sentences, ensure_ascii=False, indent=0, sort_keys=True)
    return (
        "// Written by scripts/translations. Change django.po instead.\n"
        f"window.pluralForm = (n) => Number({catalog.plural_expr});\n"
        f"window.catalogue = {listed};\n"
    )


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


if __name__ == "__main__":
    sys.exit(main())

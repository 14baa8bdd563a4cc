"""Tells headings, titles and other columns' data from names."""

import re
import unicodedata

from sessions_app.roster_files._model import Row


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# All are written without case, accents, spaces or punctuation.
_RADIO_NAME = _words("radioname radionames radionameornickname")
_FIRST_NAME = _words("firstname givenname forename vorname prenom")
_LAST_NAME = _words("lastname surname familyname nachname")
_NAME = (
    _RADIO_NAME
    | _FIRST_NAME
    | _words("""
        name names fullname yourname nickname nicknames callsign callsigns handle handles player
        players playername playernames participant participants member members membername username
        displayname screenname forumname attendee attendees entrant entrants
        nom noms nombre nombres nome naam navn namn namen nimi imie spieler joueur jugador
        rufzeichen indicatif indicativo roepnaam apodo имя позывнои 名前 氏名 姓名
    """)
)
# These could be somebody's nickname, so they are headings only beside another heading.
_NAME_IN_COMPANY = _words("nick call who alias user operator op person station pseudo")
_OTHER = _LAST_NAME | _words("""
    email emailaddress mail phone phonenumber telephone tel mobile address city town country qth
    location club team notes note comment comments remarks date time timestamp joined id no nr
    number seed fleetseed status paid age
""")
_ASKS_FOR_NAME = re.compile(
    r"(?<!club )(?<!team )\b(?:(?:nick|user)?name|call ?sign|handle)\b", re.I
)
_TITLE_WORD = re.compile(
    r"\b(?:list|roster|sign[- ]?ups?|check[- ]?ins|players|names|registrations?|export(?:ed)?"
    r"|report|battleship|salvo|sheet|table)\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?[/.]\d\d?[/.]\d{2,4}\b",
    re.I,
)
_TOTAL = re.compile(
    r"(?:grand |sub)?totals?\b[\W\d]*(?:players|names|rows)?|\(?\d+ (?:players|names|rows)\)?", re.I
)
_OTHER_DATA = re.compile(
    r"[\W\d_]*(?:[ap]m)?|[\d-]{10}T[\d:.+Z-]+|[^@\s]+@\S+\.\w+|https?://.*|yes|no|y|n|x|true|false",
    re.I,
)
_LONGEST_HEADING = 80


def key(text: str) -> str:
    """A heading without its case, accents, punctuation or a remark in brackets."""
    bare = re.sub(r"\([^()]*\)", "", text[:_LONGEST_HEADING])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def is_header(row: Row) -> bool:
    keys = [key(cell.text) for cell in row]
    if _NAME.intersection(keys):
        return True
    known = len(_OTHER.intersection(keys))
    if len(row) == 1:
        return row[0].text.endswith("?") and heads_names(row[0].text)
    names = any(heads_names(cell.text) for cell in row)
    return known + names >= 2 or "email" in keys


def is_heading(text: str) -> bool:
    return key(text) in _NAME or key(text) in _OTHER


def heads_names(text: str) -> bool:
    """Whether this cell of a header stands over players' names."""
    heading = key(text)
    if heading in _OTHER:
        return False
    return heading in _NAME or heading in _NAME_IN_COMPANY or bool(_ASKS_FOR_NAME.search(text))


def heads_radio_names(text: str) -> bool:
    return key(text) in _RADIO_NAME


def first_and_last_name(header: Row) -> tuple[int, int] | None:
    keys = [key(cell.text) for cell in header]
    first = [at for at, heading in enumerate(keys) if heading in _FIRST_NAME]
    last = [at for at, heading in enumerate(keys) if heading in _LAST_NAME]
    return (first[0], last[0]) if first and last else None


def is_title(text: str) -> bool:
    return text.endswith(":") or text.startswith("# ") or bool(_TITLE_WORD.search(text))


def is_total(row: Row) -> bool:
    filled = [cell.text for cell in row if cell.text]
    return bool(_TOTAL.fullmatch(filled[0])) and all(map(is_other_data, filled[1:]))


def is_other_data(text: str) -> bool:
    """Whether this is a number, a date, an address or a tick, as columns beside the names hold."""
    return bool(_OTHER_DATA.fullmatch(text))

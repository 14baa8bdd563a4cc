"""The words and shapes that tell headings, titles and other data from names."""

import re
import unicodedata

from sessions_app.rules.name_lists.lines import Doubt


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I | re.X)


def key(text: str) -> str:
    """A heading as the sets below have it: only its letters, and no remark in brackets."""
    bare = re.sub(r"\([^()]*\)", "", text[:80])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


FIRST_NAME = _words("firstname givenname forename vorname prenom nombre")
LAST_NAME = _words("lastname surname familyname nachname apellido apellidos")
RADIO_NAME = _words("""
    radioname radionames radionameornickname call calls callsign callsigns rufzeichen indicativo
    indicatif roepnaam nickname nicknames handle handles apodo spitzname displayname позывнои
""")
NAME = _words("""
    name names fullname yourname player players playername playernames participant participants
    member members membername username screenname forumname attendee attendees entrants nom noms
    nombres nombrecompleto nome naam navn namn namen nimi imie spieler teilnehmer joueur
    joueurs jugador jugadores participantes имя 名前 氏名 姓名
""").union(RADIO_NAME, FIRST_NAME)
NUMBERED_NAME = frozenset(a + b for a in {*NAME, "team"} for b in [*"12345678ab", "one", "two"])
OTHER_HEADING = LAST_NAME | _words("""
    email emailaddress mail phone phonenumber telephone tel mobile address city town country qth
    location club team notes note comment comments remarks date time timestamp joined id no nr
    number seed fleetseed status paid age points punkte puntos score
""")
ASKS_FOR_NAME = _pattern(r"""
    (?<!club[ ])(?<!team[ ])(?<!meeting[ ])
    \b(?:(?:nick|user)?name|nom(?:e|bre)?|call[ ]?sign|handle|nick|alias|who|operator|op|station)\b
""")
TITLE = _pattern(r"""
    \b(?:lista?|\w{0,20}liste|roster|sign[- ]?ups?|check[- ]?ins|players|names|registrations?
    |export(?:ed)?|report|sheet|anmeldungen|inscritos
    |(?:mon|tues|wednes|thurs|fri|satur|sun)day[ ](?:net|night))\b
    | \d{4}-\d\d-\d\d | \b\d\d?[/.]\d\d?[/.]\d{2,4}\b | ^(?:host|mod|moderator|date|time|when):
    | ^(?:hi|hello|hey|hallo|hola)[ ](?:all|every\w+|folks|zusammen|a[ ]todos)\b
""")
_TOTAL = _pattern(
    r"(?:grand[ ]|sub)?totals?\b[\W\d]*+(?:players|names)?|\(?\d+[ ](?:players|names|rows)\)?"
)
SIGN_OFF = _pattern(r"""
    (?:thanks|thank[ ]you|see[ ]you|good[ ]luck|cheers|sincerely|best[ ]wishes|all[ ]the[ ]best
    |(?:\w+[ ]){0,2}(?:regards|thanks|gr[uü](?:ß|ss)(?:en?)?|saludos?|abrazos?|besos|gracias)
    |danke|vielen[ ]dank|viel[ ](?:glück|spaß|erfolg)|bis[ ](?:bald|dann|später)|tschüss|mfg|[lv]g
    |(?:atenta|cordial)mente|hasta[ ](?:luego|pronto)|nos[ ]vemos|buena[ ]suerte|thx|tnx|vy[ ]73
    |sent[ ]from|von[ ]meinem|enviado[ ]desde)\b | (?:73s?|yours|best|love), | 73s?[ ][^\W\d]
""")
ASKS_IF_PLAYING = _pattern(r"""
    \b(?:play(?:ing)?|attend(?:ing|ance)?|com(?:e|ing)|going|join(?:ing)?|participat(?:e|ing)|rsvp
    |status|confirmed|available|there|make[ ]it|tak(?:e|ing)[ ]part|(?:you|me)[ ]in
    |dabei|teil(?:nahme)?|spiel(?:st|en)|kommst|jue?gar?[aá]?s?|asist\w+|vienes|participas?)\b
""")
_YES = _pattern(r"""
    (?:y|yes|yep|yeah|ja|s[ií]|oui|true|1|x|in|ok|sure|of[ ]course|i.(?:ll|will|a?m)(?![ ]not)|paid
    |attend\w+|going|coming|playing|confirm\w+|approved|accepted|registered|checked|active|dabei
    |present|completed?|bestätigt|zugesagt)(?![\w/:]) | [✅✔✓☑👍]
""")
ANSWER = _pattern(rf"{_YES.pattern} | (?:no|n|nope|nein|false|sorry|not)\b(?!/)")
_RESERVE = _pattern(r"""
    reserves?(?:[ ](?:list|players|bench))? | subs? | substitutes?
    | wait(?:ing)?[ -]?list(?:ed)? | stand-?by
    | back-?ups? | alternates? | replacements? | maybes? | tentative | unconfirmed | spectators?
    | not[ ]confirmed | ersatz\w* | warteliste | vielleicht | suplentes? | reservas?
    | lista[ ]de[ ]espera | remplaçants? | liste[ ]d.attente | riserve
""")
_WITHDRAWN = _pattern(r"""
    out | dropped(?:[ ]out)? | withdr[ae]wn? | cancell?ed | declined | apologies | [❌✗✘]
    | not[ ](?:playing|coming|going|attending) | can.?t[ ](?:play|come|make[ ]it) | refunded
    | abgesagt | absagen | storniert | cancelad[oa] | reembolsad[oa]
    | bajas? | (?:no|nein|non)[ ]\(\d+[ \w]*\)
""")
POLL_ANSWER = _pattern(r"\W*(?:yes|no|in|out|(?:not[ ])?going|maybe|ja|nein|s[ií])[ ]\(\d+[ \w]*\)")
CONFIRMED = _pattern(r"""
    confirmed | confirmad[oa]s? | bestätigt | paid | in | yes | ok | playing | (?:co-)?host | me
    | guest | unverified | external
""")
EMPTY_SLOT = _pattern(r"\(?(?:open|empty|free|vacant|tb[acd]|n/a|frei|libre)(?:[ ]s[lp]ot)?\)?")
EMPTY_ROW = _pattern(r"[\W_]*+(?:\d{1,4}[\W_]*+)?")  # Nothing but its number.
CALL_SIGN = _pattern(
    r"(?:[a-z]{1,2}|\d[a-z])[\dø]{1,2}[a-z]{1,4}(?:/\w{1,3})?|[kw][a-z]{2,3}\d{3,4}"
)
# What the columns beside the names hold: numbers, dates, times and addresses.
_DATA = _pattern(
    r"[\W\d_]++(?:[ap]m|mins?|st|nd|rd|th)?|[\d-]{10}T[\d:.+Z-]+|[^@\s]++@\S+\.\w+|https?://.*"
)
YES_OR_NO = _words("yes no y n x true false")


def is_lone_heading(line: str) -> bool:
    """Whether this tops a spreadsheet's only column, in which "Lee, Jo" is one name."""
    return key(line) in NAME and not key(line).endswith("s") and not line.endswith(":")


def is_remark(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text[:80]) or SIGN_OFF.match(text))


def is_data(cell: str) -> bool:
    return bool(_DATA.fullmatch(cell[:200]))


def refusal(answer: str) -> Doubt | None:
    """Where people were asked whether they play, any answer but a yes counts against them."""
    return absence(answer) or (Doubt.WITHDRAWN if answer and not _YES.match(answer) else None)


def absence(text: str) -> Doubt | None:
    """What a heading, a note or a cell says of those it stands by: "Subs (2):" or "dropped out"."""
    for bare in (text[:80], re.sub(r"\([^()]*\)|^\W+", "", text[:80]).strip(" :#*-=_")):
        if _RESERVE.fullmatch(bare):
            return Doubt.RESERVE
        if _WITHDRAWN.fullmatch(bare):
            return Doubt.WITHDRAWN
    return None

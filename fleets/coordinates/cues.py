"""The words around a list of cells that hint whether it is an order.

They only shape a guess that a person must confirm, so a missing or mistaken one costs a tap. Each
pattern is used on a short stretch of text.
"""

import re

from fleets.words import word_set

_AND = word_set("and plus then also finally lastly next")

# Words that lead up to a shot, and words that round one off.
OPENERS = _AND | word_set("""
    at on is are shot shots fire firing shoot shooting target targets order orders salvo row try
    take pick choose go with about please pls first second third last cell cells square squares
""")
CLOSERS = _AND | word_set("please pls plz thanks thank thx cheers over row")

# A number before one of these counts it.
UNITS = word_set("""
    day days night nights week weeks month months year years hour hours hr hrs minute minutes min
    mins sec secs am pm utc gmt o'clock mile miles km percent shot shots ship ships cell cells
    player players round rounds turn turns hits misses more way star point st nd rd th time of
    jan january feb february mar march apr april may jun june jul july aug august sep sept
    september oct october nov november dec december
""")

# Single letters that are also words, in English or in text messages.
ONE_LETTER_WORDS = word_set("a i u r n y")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I | re.X | re.M)


# Everything from here on is an earlier message, or a signature.
TRAILER = _pattern(r"""
    ^[ ]{0,9}(?: -{2,}+[ ]?(?:original|forwarded|mensaje|ursprüngliche) | --[ ]?$ | _{8}
    | (?:from|von|de):.{1,200}\n(?:sent|date|to|gesendet|enviado): | on\b.{6,200}\bwrote:[ ]*+$ )
""")
# A forum's quotation, copied as text, runs to "Click to expand" or else to a blank line.
DEVICE_OR_QUOTATION = _pattern(r"""
    \b(?:sent[ ](?:from|with|via)|enviado[ ]desde|von[ ]meinem)\b.*
  | (?:\b(?:wrote|said|escribió|dijo|schrieb[^:\n]{0,40}):|^quote\b)
    (?s: .{0,1000}?click[ ]to[ ]expand | .{0,1000}?\S[ ]*+\n[ ]*+\n(?=.{0,200}\d) )
""")

SENTENCE_END = _pattern(r"[.!?](?!\w)|\n")
CLAUSE_END = _pattern(r"""
    [,;()] | [ ]-[ ] | \b(?:so|but|now|anyway|this[ ](?:round|time|turn)|pero|ahora|aber|jetzt)\b
""")
# What may stand between two cells of one list.
JOINER = _pattern(r"""
    \b(?:and|n|plus|then|also|finally|y|e|und|et|shot|row|\d\d?(?:st|nd|rd|th)?)\b
    | \[x\] | \([^()]{0,40}\)
""")

# In the clause before a list.
RULED_OUT = _pattern(r"""
    \b(?: (?<!why[ ])not(?![ ]sure) | don'?t(?![ ](?:know|forget|mind)) | never | avoid\w* | skip
    | cancel | scratch | ignore | (?<!n't[ ])forget | remove | drop(?![ ]them) | except | won't
    | instead[ ]of | rather[ ]than | in[ ]place[ ]of | away[ ]from | clear[ ]of
    | nicht | statt | en[ ](?:vez|lugar)[ ]de | no[ ](?:a|en|dispares)
    )\b(?:\W+\w+){0,3}[^\w:]*\Z
  | \b(?: (?:last|previous|next)[ ](?:round|turn|time|week) | previously | earlier
    | already[ ](?:fired|hit|shot|tried)
    | my[ ](?:own[ ])?(?:ship|boat)s? | mis?[ ]barcos? | meine?[ ]schiffe? | results?
    | (?:ronda|turno)[ ](?:anterior|pasad[ao]) | (?:letzte|vorige)n?[ ]runde
    | back-?up | reserve | fallback | otherwise | old[ ](?:shots|orders) )\b
  | \b(?:hits|misses|(?:hit|miss|sunk|treffer|aciertos)(?=[ ]?:)|was|were)\W*\Z
  | \b(?:galaxy|samsung|moto|nokia|oppo|pixel|redmi|vitamin|room|gate|flight)[ ]\Z
""")
REMARK_BEFORE = _pattern(r"""
    \b(?: next[ ]to | near | around | beside | between | adjacent[ ]to | hit(?:[ ](?:on|at))?
    | missed(?:[ ](?:on|at))? | sank | tried | (?:work|job|shot|one|congrats)[ ]on
    | if | is | junto[ ]a | cerca[ ]de | neben )[ ]\Z
""")

# Straight after a list.
RESULT = _pattern(r"""
    [ ]*+(?:[-:=(][ ]*+)?
    (?: (?:(?:is|are)[ ](?:an?[ ])?|(?:both|all)[ ])?(?:hits?|miss(?:es|ed)?|sunk|sank)
        (?![ ]or[ ]miss|[ ](?:them|it|me|you|something)|[ ]?:)
      | was | were | war(?:en)? | fue(?:ron)? | (?:is|are)[ ](?:mine|my[ ](?:own|ship))
      | (?:last|next)[ ](?:round|turn|time|week)(?![ ]?(?::|i\b|was))
      | as[ ](?:a[ ])?(?:back-?up|reserve)
    )\b
""")
# "b4 the deadline" is "before", and "x3" after a shot is "three times".
TEXT_SPEAK = re.compile(r"b4 +(?!and\b|please\b)[A-Za-z]+\b(?! ?\d)|o7\W*\Z|x ?\d(?!\d)")

# Two cells of which one takes the other's place, with a # for each.
OLD_THEN_NEW = _pattern(r"""
    \b(?:change|swap|replace|switch|cambia|ändere)[ ]\#[ ]\w+[ ]\#\Z | \#[ ]?(?:[-=]+>|→)[ ]?\#\Z
""")
NEW_THEN_OLD = _pattern(r"\#,?[ ](?:instead[ ]of|not|statt|en[ ](?:vez|lugar)[ ]de)[ ]\#\Z")

# Before a list that corrects what came earlier.
CORRECTION = _pattern(r"""
    \b(?:actually|wait|oops|correction|edit|i[ ]meant?|make[ ](?:that|it)|scratch[ ]that
    | second[ ]thoughts?|changed[ ]my[ ]mind|perdón|mejor|korrektur)\b | (?:^\*|[-=]>[ ]?|→[ ]?)\Z
""")

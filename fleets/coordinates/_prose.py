"""The English that surrounds shots in a message, sorted by what it says about them."""

from fleets._vocabulary import word_set

JOINERS = word_set("and plus then also finally lastly next")

# Words that lead up to a shot, and words that round one off.
OPENERS = JOINERS | word_set("""
    at on is are shot shots fire firing shoot shooting target targets order orders salvo row try
    take pick choose go with about please pls first second third last cell cells square squares
""")
CLOSERS = JOINERS | word_set("please pls plz thanks thank thx cheers over row")

# Words that can stand in a sentence of orders without making it about anything else.
PLAIN_ORDERS = (
    OPENERS
    | CLOSERS
    | word_set("""
        a again ahead all an as be do final for fourth fifth give going guess have here i i'd i'll
        i'm ill it let's lets like luck make me mine more my now oh ok okay one round so the this
        time to too turn want we we'll will would you
    """)
)

# A number after one of these labels something, and a number before one of those counts it.
LABELS = word_set("""
    round rd rnd turn shot shots salvo wave week day game move order orders player number no
    part page post top of my all these those the only
    jan january feb february mar march apr april may jun june jul july aug august sep sept
    september oct october nov november dec december
""")
UNITS = word_set("""
    day days night nights week weeks month months year years hour hours hr hrs minute minutes min
    mins sec secs am pm utc gmt o'clock mile miles km percent shot shots ship ships cell cells
    player players round rounds turn turns hits misses more way star point st nd rd th time of
    jan january feb february mar march apr april may jun june jul july aug august sep sept
    september oct october nov november dec december
""")

# Single letters that are also words, in English or in text messages.
LETTER_WORDS = word_set("a i u r n y")

# Between two shots, these make one of them a second thought or a maybe.
SECOND_THOUGHTS = word_set("""
    or instead rather actually correction oops mean meant change changed changing swap replace
    scratch cancel ignore except unless otherwise else if edit no nope wait not
""")
LINKS = word_set("to through thru till until for with by over becomes into")

NEGATIONS = word_set("""
    not don't dont never avoid avoiding skip cancel scratch ignore forget remove drop except no
    won't instead than near around beside
""")
REPEATS = word_set("twice thrice times")

# These tell of a shot that was fired before, or of where a ship lies.
RESULTS = word_set("hit hits miss misses missed was were sunk sank")
PAST = word_set("previous previously already fired tried missed sank sunk earlier")
PAST_PHRASES = frozenset(
    {("last", noun) for noun in ("round", "round's", "turn", "time", "week", "go")}
    | {("my", noun) for noun in ("ship", "ships", "boat", "boats")}
    | {(who, "hit") for who in word_set("you who i he she they someone somebody nice good got")}
)
TURNS_TO_NOW = word_set("so now this but anyway here new")

"""Finds the shots in a player's message.

Each phrase is a shot, chatter, or doubtful, judged by its form and by what stands beside it. A
doubt refuses the whole message, since a wrong shot costs a round and a refusal only a moment.
"""

from collections.abc import Sequence

from fleets._tokens import plain, tokenize
from fleets._vocabulary import ALPHABET_WORDS, ICAO_WORDS, LETTER_SOUNDS
from fleets.coordinates._cell import ROW_LETTERS, Coordinate
from fleets.coordinates._errors import Cause, CoordinateError, refusal
from fleets.coordinates._intent import check_intent
from fleets.coordinates._markup import own_words
from fleets.coordinates._phrases import Kind, Phrase, phrases
from fleets.coordinates._prose import (
    CLOSERS,
    JOINERS,
    LABELS,
    LETTER_WORDS,
    OPENERS,
    PLAIN_ORDERS,
    UNITS,
)
from fleets.coordinates._reading import check_request, is_sound, on_board, quote, unknown_word

_BEST_REGARDS = 73  # How radio amateurs sign off.


def parse_shots(message: str, size: int) -> list[Coordinate]:
    """The shots in a message, in its order and with its repeats, leaving out what it quotes."""
    check_request(message, size)
    reader = Reader(list(phrases(tokenize(own_words(message)))), size)
    places = reader.find_shots()
    shots = [reader.phrases[place] for place in places]
    cells = [on_board(shot.row, shot.number, size, shot.tokens) for shot in shots]
    if not cells:
        quoted = ">" in plain(message) or "[quote" in message.lower()
        raise refusal(Cause.ONLY_QUOTED_SHOTS if quoted else Cause.NO_SHOTS)
    check_intent(reader.phrases, places)
    return cells


def _mistyped(phrase: Phrase) -> CoordinateError:
    first = phrase.tokens[0]
    if len(first.text) == 1 and first.text.isalpha() and not first.text.isascii():
        return unknown_word(first)
    return refusal(Cause.MISTYPED, text=quote(phrase.tokens))


class Reader:
    """Tells the phrases that are shots from those that only look like them."""

    def __init__(self, found: Sequence[Phrase], size: int) -> None:
        self.phrases = found
        self._size = size
        self._shots: set[int] = set()
        self._list_numbers: set[int] = set()
        self._find_list_numbers()

    def find_shots(self) -> list[int]:
        """The places of the phrases that are shots. Raises CoordinateError at any doubt."""
        for phrase in self.phrases:
            if phrase.kind is Kind.MISTYPED:
                raise _mistyped(phrase)
        self._shots = {at for at in range(len(self.phrases)) if self._is_shot(at)}
        for at, phrase in enumerate(self.phrases):
            if phrase.kind is Kind.NUMBER and self._is_lost_column(at):
                raise refusal(Cause.LONE_NUMBER, text=quote(phrase.tokens))
            if phrase.kind is Kind.WORD and self._is_lost_row(at):
                raise refusal(Cause.LONE_LETTER, text=quote(phrase.tokens))
        return sorted(self._shots)

    def _find_list_numbers(self) -> None:
        expected = 1
        for at, (phrase, after) in enumerate(zip(self.phrases, self.phrases[1:], strict=False)):
            mark = after.gap.strip(" ")[:1]
            # In "my shots are 1. D4", the number has been taken up by "are", as the letter R.
            is_number = phrase.kind is Kind.NUMBER or (phrase.word == "are" and phrase.names_cell)
            if not is_number or mark in (",", ";", "/") or "\n" in after.gap:
                continue
            starts_line = "\n" in phrase.gap
            in_turn = phrase.number == expected and (mark or starts_line)
            if in_turn or (starts_line and mark in (".", ")", ":")):
                self._list_numbers.add(at)
                expected = phrase.number + 1

    def _is_shot(self, at: int) -> bool:
        verdict = self.judge(at)
        if verdict is None:
            raise refusal(Cause.UNUSUAL_FORM, text=quote(self.phrases[at].tokens))
        return verdict

    def judge(self, at: int) -> bool | None:
        """True if the phrase is written as a shot, False for chatter and None for a doubt."""
        kind = self.phrases[at].kind
        if kind is Kind.SPACED:
            return self._judge_spaced(at)
        if kind is Kind.REVERSED:  # Among shots written letter first, "2d" is two days.
            return (self._stands_apart(at) and self._is_usual_form(at)) or None
        return kind is Kind.TYPED

    def _is_usual_form(self, at: int) -> bool:
        row = self.phrases[at].tokens[-1]
        beside = self.phrases[max(at - 2, 0) : at + 3]
        return row.text.isupper() or not any(other.kind is Kind.TYPED for other in beside)

    def _judge_spaced(self, at: int) -> bool | None:
        phrase = self.phrases[at]
        row, column = phrase.word, phrase.tokens[-1]
        opens, closes = self._opens(at), self._closes(at)
        everyday_row = row in LETTER_WORDS or (len(row) > 1 and row not in ICAO_WORDS)
        if at in self._list_numbers:
            return False
        if self._counts_something(at) and (everyday_row or len(row) > 1 or not opens):
            return False if everyday_row else None
        if is_sound(column):
            if everyday_row:
                return self._judge_everyday_words(at)
            if opens and closes:
                return True
            return None if opens or closes else False
        if row in LETTER_SOUNDS:
            return self._judge_letter_sound(at)
        if everyday_row and not (opens and closes):
            marked = len(row) == 1 and phrase.tokens[0].text.isupper() and column.is_figures
            if marked and closes:
                return True
            return None if opens or closes or marked else False
        if len(row) == 1 or closes:
            return True
        # "Delta two for me" is an order, but "at hotel 5 tonight" and "Mike, 3 is plenty" are not.
        plainly = opens and self.phrases[at + 1].word in PLAIN_ORDERS
        return (plainly and column.word != "one" and not column.gap.strip(" -")) or None

    def _judge_everyday_words(self, at: int) -> bool | None:
        """Dictation may give "Baker to", but "I won" and "you too" are seldom shots."""
        phrase = self.phrases[at]
        if not self._stands_apart(at):
            return False
        if phrase.word in ALPHABET_WORDS:
            return True
        listed = any(self.phrases[other].names_cell for other in self._listed_with(at))
        return None if listed and phrase.row < self._size else False

    def _judge_letter_sound(self, at: int) -> bool | None:
        phrase = self.phrases[at]
        opens, closes = self._opens(at), self._closes(at)
        if opens and closes and phrase.word != "are":
            return True
        return None if closes else False

    def _is_lost_column(self, at: int) -> bool:
        """Whether a number stands where a shot should, as in "D4, 12" and "Hotle 12, M9"."""
        phrase = self.phrases[at]
        before, after = self._previous(at), self._next(at)
        if at in self._list_numbers or "#" in phrase.gap or self._counts_something(at):
            return False
        if before and before.word in LABELS and phrase.gap.strip(" ") in ("", "."):
            return False
        if (
            at - 1 in self._shots
            and not phrase.gap.strip(" .,-/*")
            and phrase.number != _BEST_REGARDS
        ):
            return self._closes(at) or phrase.word != "one"
        if phrase.number > len(ROW_LETTERS):
            return False
        if self._stands_apart(at) and before and "\n" in phrase.gap:
            return True
        if after and ":" in after.gap:
            return False
        if any(other in self._shots for other in self._listed_with(at)):
            return self._closes(at) or phrase.tokens[0].is_figures
        after_unknown_word = before is not None and not self._opens(at) and self._closes(at)
        return after_unknown_word and any(o in self._shots for o in self._listed_with(at - 1))

    def _is_lost_row(self, at: int) -> bool:
        """Whether a letter stands where a shot should, as in "D4, H, M9"."""
        phrase = self.phrases[at]
        if len(phrase.tokens) > 1:
            return False
        listed = [self.phrases[other] for other in self._listed_with(at) if other in self._shots]
        if len(phrase.word) == 1 and phrase.word.isalpha():
            if phrase.word == "n" and len(listed) == 2:
                return False
            after = self._next(at)
            if phrase.word in LETTER_WORDS:
                return self._stands_apart(at) and (bool(listed) or after is None)
            before_number = after is not None and after.kind is Kind.NUMBER
            return bool(listed) or before_number or self._stands_apart(at)
        if phrase.word not in ICAO_WORDS:
            return False
        return len(listed) == 2 or any(len(shot.word) > 1 for shot in listed)

    def _previous(self, at: int) -> Phrase | None:
        return self.phrases[at - 1] if at else None

    def _next(self, at: int) -> Phrase | None:
        return self.phrases[at + 1] if at + 1 < len(self.phrases) else None

    def _opens(self, at: int) -> bool:
        """Whether a shot could begin here, or prose runs straight into the phrase."""
        before = self._previous(at)
        if before is None or self.phrases[at].gap.strip(" "):
            return True
        return before.kind is not Kind.WORD or before.word in OPENERS

    def _closes(self, at: int) -> bool:
        """Whether a shot could end here, or the phrase runs straight on into prose."""
        after = self._next(at)
        if after is None or (after.gap != "-" and after.gap.strip(" ")):
            return True
        return after.kind is not Kind.WORD or after.word in CLOSERS

    def _stands_apart(self, at: int) -> bool:
        return self._opens(at) and self._closes(at)

    def _counts_something(self, at: int) -> bool:
        after = self._next(at)
        return after is not None and after.word in UNITS and after.gap in (" ", "-")

    def _listed_with(self, at: int) -> list[int]:
        """The phrases on either side that only commas, spaces or "and" part from this one."""
        places = []
        for step in (-1, 1):
            other = at + step
            if 0 <= other < len(self.phrases) and self.phrases[other].word in JOINERS:
                other += step
            if 0 <= other < len(self.phrases):
                between = self.phrases[min(at, other) + 1 : max(at, other) + 1]
                if not any(phrase.gap.strip(" ,;/&+()") for phrase in between):
                    places.append(other)
        return places

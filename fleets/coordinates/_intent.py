"""Refuses a message that names cells which its writer may not mean to fire on."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fleets.coordinates import _prose as prose
from fleets.coordinates._errors import Cause, CoordinateError, refusal
from fleets.coordinates._phrases import Kind, Phrase
from fleets.coordinates._reading import quote

_SENTENCE_END = re.compile(r"[.!?\n]")
_CLAUSE_END = re.compile(r"[.!?\n,;:)]| - ")
_ARROW = re.compile(r"[-=]>|→")
_RANGE = re.compile(r"-|\.{2,}|:|~")


def check_intent(phrases: Sequence[Phrase], places: Sequence[int]) -> None:
    """Raise CoordinateError unless every shot, at these places, is plainly an order."""
    _check_look_alikes(phrases, places)
    edges = [-1, *places, len(phrases)]
    for previous, at, following in zip(edges, places, edges[2:], strict=False):
        _check_lead_in(phrases[previous + 1 : at + 1])
        _check_follow_up(phrases[at], phrases[at + 1 : following])
    for first, second in pairwise(places):
        _check_link(phrases[first], phrases[first + 1 : second], phrases[second])
    _check_asides(phrases, places)


def _check_lead_in(phrases: Sequence[Phrase]) -> None:
    """Look at the words before a shot, which is the last phrase."""
    shot = phrases[-1]
    clause = _words_before(phrases, _CLAUSE_END)[-4:]
    if prose.NEGATIONS.intersection(clause) and clause[-2:] != ["why", "not"]:
        raise refusal(Cause.NEGATED, text=quote(shot.tokens))
    sentence = _words_before(phrases, _SENTENCE_END)
    if prose.PAST.intersection(sentence) or prose.PAST_PHRASES.intersection(pairwise(sentence)):
        raise _not_an_order(shot)


def _words_before(phrases: Sequence[Phrase], boundary: re.Pattern[str]) -> list[str]:
    """The words that run up to the last phrase, back to a boundary or a change of subject."""
    words: list[str] = []
    for later, phrase in pairwise(reversed(phrases)):
        heading = later.gap.strip(" ").startswith(":") and boundary is _SENTENCE_END
        if (boundary.search(later.gap) and not heading) or phrase.word in prose.TURNS_TO_NOW:
            break
        words.append(phrase.word)
    return words[::-1]


def _check_follow_up(shot: Phrase, after: Sequence[Phrase]) -> None:
    if not after or _SENTENCE_END.search(after[0].gap):
        return
    words = [phrase.word for phrase in after[:3]]
    if prose.REPEATS.intersection(words[:2]):
        raise refusal(Cause.REPEATED, text=quote(shot.tokens))
    result = words[0] in prose.RESULTS or words in (["is", "a", "hit"], ["is", "a", "miss"])
    if result or (tuple(words[:2]) in prose.PAST_PHRASES and not after[0].gap.strip(" ")):
        raise _not_an_order(shot)


def _check_link(first: Phrase, between: Sequence[Phrase], second: Phrase) -> None:
    pair = {"first": quote(first.tokens), "second": quote(second.tokens)}
    words = [phrase.word for phrase in between]
    if words[-2:] == ["why", "not"]:
        words.pop()
    linked = len(words) == 1 and words[0] in prose.LINKS
    if linked or prose.SECOND_THOUGHTS.intersection(words) or _ARROW.search(second.gap):
        raise refusal(Cause.ALTERNATIVES, **pair)
    rows, columns = abs(first.row - second.row), abs(first.number - second.number)
    in_line = min(rows, columns) == 0 and rows + columns > 1
    if in_line and not between and _RANGE.fullmatch(second.gap.strip(" ")):
        raise refusal(Cause.RANGE, **pair)


def _check_look_alikes(phrases: Sequence[Phrase], places: Sequence[int]) -> None:
    """Catch "x3" (three times), "o7" (a salute), "R4:" (round four) and "@K9" (a person)."""
    capitals = any(phrases[at].tokens[0].text.isupper() for at in places)
    for at in places:
        shot = phrases[at]
        letter = shot.tokens[0].text
        odd_case = capitals and (letter == "x" or (letter, shot.number) == ("o", 7))
        heading = at == places[0] and len(places) > 1 and _is_heading(shot, phrases[at + 1])
        if odd_case or heading or ("\n" in shot.gap and shot.gap.endswith("@")):
            raise refusal(Cause.LOOK_ALIKE, text=quote(shot.tokens))


def _is_heading(shot: Phrase, after: Phrase) -> bool:
    names_round = shot.word == "r" and after.word in ("shots", "orders")
    return names_round or after.gap.strip(" ").startswith(":")


def _check_asides(phrases: Sequence[Phrase], places: Sequence[int]) -> None:
    """Beside a list of shots, a cell named in a sentence about something else is not an order."""
    shots = set(places)
    sentences = [(part, shots.intersection(part)) for part in _sentences(phrases)]
    if not any(len(named) > 1 for _, named in sentences):
        # The list may have a line for each shot, and such a line may go on to say anything.
        others = [(part, named) for part, named in sentences if part.start not in shots]
        sentences = others if len(sentences) - len(others) > 1 else []
    for sentence, named in sentences:
        words = {phrases[at].word for at in sentence if phrases[at].kind is Kind.WORD}
        if len(named) == 1 and not words <= prose.PLAIN_ORDERS:
            raise _not_an_order(phrases[named.pop()])


def _sentences(phrases: Sequence[Phrase]) -> Iterator[range]:
    starts = [at for at, phrase in enumerate(phrases) if _SENTENCE_END.search(phrase.gap)]
    return (range(start, end) for start, end in pairwise([*starts, len(phrases)]))


def _not_an_order(shot: Phrase) -> CoordinateError:
    return refusal(Cause.REMARK, text=quote(shot.tokens))

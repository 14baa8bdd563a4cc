"""The words to say on the air."""

from calls.queries.history import MadeCall
from calls.queries.position import Position
from common.english import count_of
from fleets.coordinates import Coordinate
from fleets.spelling import spell
from sessions_app.models import Entry, Outcome


def call(number: int, coordinate: Coordinate) -> str:
    return f"Call {number}: {coordinate.spoken}. I say again, {coordinate.spoken}."


def latest_move(play: Position) -> str:
    history = play.history
    if history.just_undone:
        return correction(play, history.just_undone)
    if history.last:
        return call(history.last.number, history.last.coordinate)
    fleets = count_of(play.results.roster_size, "fleet")
    return f"The roster is locked, with {fleets}. Stand by for the first call."


def correction(play: Position, undone: MadeCall) -> str:
    """For the undo of that call, whether it has been made or is about to be."""
    earlier = play.history.calls[: undone.number - 1]
    results = play.results_after([*earlier, undone])
    refloated = results.eliminated_by(undone.number, leaving_out=play.out_of_play)
    words = f"Correction. Call {undone.number}, {undone.coordinate.spoken}, is withdrawn."
    if refloated:
        words += (
            f" {play.name_some(refloated)} {'is' if len(refloated) == 1 else 'are'} afloat again."
        )
    if not earlier:
        return f"{words} No call stands."
    return f"{words} The last call is now call {len(earlier)}, {earlier[-1].coordinate.spoken}."


def recap(play: Position, first: int) -> str:
    calls = play.history.calls[first - 1 :]
    listed = " ".join(f"Call {call.number}: {call.coordinate.spoken}." for call in calls)
    return f"Recap from call {first}. {listed} History check: {spell(play.check)}."


def outcome(play: Position, standing: Outcome) -> str:
    words = f"The game is over, after {count_of(len(play.history), 'call')}. {standing}"
    if standing.winner:
        words += f" That is Fleet Seed {spell(str(standing.winner.seed))}."
    return words


def claim(entry: Entry) -> str:
    return f"This is {entry.name}, Fleet Seed {spell(str(entry.seed))}. My fleet is sunk."

"""How release 1.1.0 worked out a season's table from its games.

This repeats that release's rules on purpose, and must not follow any later change to them: a season
that ended under it is stored as its players saw it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models.functions import Lower

from fleets.placement import place_fleet
from sessions_app.rules.names import best_match, exact_fold, fold_name

# Gives the rows of a model such as "calls.Call", from the database that is being migrated.
Rows = Callable[[str], Any]
Exits = dict[int, tuple[int, ...]]  # When each entry went out. A later exit compares as greater.

_FOR_PLACE = {1: 10, 2: 6, 3: 4, 4: 3, 5: 2, 6: 1}
_CELLS_OF_A_FLEET = 17
_NEVER = 101  # After the last possible call.
_AFTER_EVERY_WAVE = 1_000_000


class Score(NamedTuple):
    key: str
    name: str
    place: int
    points: int
    won: bool


@dataclass
class PlayedNight:
    row: Any
    games: list[Any]  # The first game, and then each restart and playoff.
    # These are empty for a night without an outcome. The scores come best first.
    scores: list[Score]
    roster: dict[str, str]
    twins: dict[str, str]

    @property
    def date(self) -> Any:
        return self.games[0].starts_at or self.games[0].locked_at or self.games[0].created_at

    @property
    def code(self) -> str:
        return str(_not_restarted(self.games)[0].code)

    @property
    def counts(self) -> bool:
        return bool(self.roster) and not self.row.friendly


def tables_of(rows: Rows, series: Any) -> Iterator[tuple[Any, list[PlayedNight], list[Any]]]:
    """Each season with its nights in the order of play, and the fields of its rows, best first."""
    nights, merges = _nights(rows, series), list(series.merges.order_by("pk"))
    names = {each.key: each.name for each in merges}
    names |= {each.into_key: each.into_name for each in merges}
    for season in series.seasons.order_by("number"):
        its_nights = [night for night in nights if night.row.season_id == season.pk]
        adjustments = list(season.adjustments.order_by("pk"))
        names |= {each.key: each.name for each in adjustments if each.key not in names}
        names |= {score.key: score.name for night in its_nights for score in night.scores}
        merged = {
            each.key: each.into_key
            for each in merges
            if each.merged_in <= season.number < (each.parted_in or season.number + 1)
        }
        yield season, its_nights, _table(its_nights, adjustments, merged, names)


def _table(
    nights: list[PlayedNight], adjustments: list[Any], merged: dict[str, str], names: dict[str, str]
) -> list[dict[str, Any]]:
    def player_of(key: str) -> str:
        return player_of(merged[key]) if key in merged else key

    scores: dict[str, dict[int, Score]] = defaultdict(dict)
    for night in nights:
        for score in night.scores if night.counts else ():
            scores[player_of(score.key)].setdefault(night.row.pk, score)
    points = {key: sum(each.points for each in own.values()) for key, own in scores.items()}
    for adjustment in adjustments:
        key = player_of(adjustment.key)
        points[key] = points.get(key, 0) + adjustment.points
    wins = {key: sum(each.won for each in scores[key].values()) for key in points}
    places = _places({key: (points[key], wins[key]) for key in sorted(points)})
    return [
        {
            "key": key,
            "name": names[key],
            "place": places[key],
            "points": points[key],
            "played": len(scores[key]),
            "wins": wins[key],
            "scores": [[pk, s.place, s.points, s.won] for pk, s in scores[key].items()],
        }
        for key in sorted(places, key=lambda key: (places[key], exact_fold(names[key])))
    ]


def _places(lasted: dict[Any, Any]) -> dict[Any, int]:
    first_with: dict[Any, int] = {}
    ranked = sorted(lasted, key=lasted.__getitem__, reverse=True)
    return {key: first_with.setdefault(lasted[key], rank) for rank, key in enumerate(ranked, 1)}


def _nights(rows: Rows, series: Any) -> list[PlayedNight]:
    chains: dict[Any, list[Any]] = defaultdict(list)
    members = rows("series.Membership").filter(
        night__series=series, session__marked_for_deletion=False
    )
    for member in members.select_related("night", "session").order_by("session_id"):
        # The admin may have deleted some of a night's games. A playoff alone is no night.
        chain, game = chains[member.night], member.session
        if chain and game.predecessor_id == chain[-1].pk:
            chain.append(game)
        elif not game.is_playoff:
            chain[:] = [game]
    nights = [_night(rows, row, chain) for row, chain in chains.items() if chain]
    if twins := next((night.twins for night in nights if night.twins), None):
        for night in nights:
            _keep_twins_apart(night, twins)
    return sorted(nights, key=lambda n: (n.games[0].locked_at or n.date, n.row.pk))


def _keep_twins_apart(night: PlayedNight, twins: dict[str, str]) -> None:
    keys = {
        key: best_match(name, twins, twins.__getitem__) or key
        for key, name in night.roster.items()
        if fold_name(name) in twins
    }
    night.scores = [each._replace(key=keys.get(each.key, each.key)) for each in night.scores]
    night.roster = {keys.get(key, key): name for key, name in night.roster.items()}


def _not_restarted(chain: list[Any]) -> list[Any]:
    return [game for game in chain[:-1] if game.ending != "restarted"] + chain[-1:]


def _night(rows: Rows, row: Any, chain: list[Any]) -> PlayedNight:
    night, games = PlayedNight(row, chain, [], {}, {}), _not_restarted(chain)
    winners = {}
    for game in games:
        outcome = rows("sessions_app.Outcome").filter(session=game).order_by("pk").last()
        if outcome and outcome.kind != "reopened" and game.ending not in ("cancelled", "restarted"):
            winners[game] = outcome.winner_id
    if games[0] not in winners:
        return night

    rosters = {game: _roster(rows, game) for game in chain[chain.index(games[0]) :]}
    lines = {seat: (entry, name) for entry, seat, name in rosters[games[0]]}
    lasted: dict[int, tuple[tuple[int, ...], ...]] = dict.fromkeys(lines, ())
    for game in games:
        # The players of a playoff share a place until it has an outcome of its own.
        read_exits = _radio_exits if game.mode == "radio" else _salvo_exits
        exits = read_exits(rows, game) if game in winners else {}
        for entry, seat, name in rosters[game]:
            if seat in lines:
                lines[seat] = (entry, name)
                lasted[seat] += ((0, *exits[entry]) if entry in exits else (1,),)
    for game, roster in rosters.items():
        statuses = dict(_status_changes(rows, game))
        for entry, seat, _name in roster:
            if statuses.get(entry) == "disqualified":
                lasted.pop(seat, None)

    keys = {}
    for seat in sorted(lines):
        name = lines[seat][1]
        key = fold_name(name)
        if key in night.roster:
            night.twins[key] = night.roster[key]
            key = f"{key}~{exact_fold(name)}"
            night.twins[key] = name
        keys[seat], night.roster[key] = key, name
    for seat, place in _places(lasted).items():
        entry, name = lines[seat]
        won = entry == winners.get(games[-1])
        bonus = 0 if len(lines) == 1 else _FOR_PLACE.get(1 if won else max(place, 2), 0)
        night.scores.append(Score(keys[seat], name, place, 1 + bonus, won))
    return night


def _roster(rows: Rows, game: Any) -> list[tuple[int, int, str]]:
    """Each entry's id, with the seat and name of whoever played it last."""
    entries = rows("sessions_app.Entry").filter(session=game).order_by(Lower("name"), "pk")
    substitutions = rows("sessions_app.Substitution").filter(session=game).order_by("pk")
    latest = {line[0]: line for line in substitutions.values_list("entry_id", "seat_id", "name")}
    return [latest.get(line[0], line) for line in entries.values_list("pk", "seat_id", "name")]


def _status_changes(rows: Rows, game: Any) -> list[tuple[int, str]]:
    changes = rows("sessions_app.StatusChange").filter(session=game).order_by("pk")
    return list(changes.values_list("entry_id", "kind"))


def _out_of_play(changes: list[tuple[int, str]]) -> set[int]:
    return {entry for entry, kind in dict(changes).items() if kind != "reinstated"}


def _radio_exits(rows: Rows, game: Any) -> Exits:
    calls = list(rows("calls.Call").filter(session=game, reversal=None).order_by("pk"))
    number_of = {call.coordinate: number for number, call in enumerate(calls, 1)}
    hits = {
        entry: sorted(
            number_of.get(str(cell), _NEVER)
            for cell in place_fleet(bytes(game.game_key), seed).cells
        )
        for entry, seed in rows("sessions_app.Entry").filter(session=game).values_list("pk", "seed")
    }
    lives = game.options.get("lives", _CELLS_OF_A_FLEET)
    out_at = {entry: numbers[lives - 1] for entry, numbers in hits.items()}
    # A call that would put out all the fleets in play spares those that still have a cell unhit.
    changes = _status_changes(rows, game)
    for count, run in groupby(calls, lambda call: call.status_changes):
        numbers = {number_of[call.coordinate] for call in run}
        in_play = hits.keys() - _out_of_play(changes[:count])
        while (last := max((out_at[entry] for entry in in_play), default=0)) in numbers:
            doomed = [entry for entry in in_play if out_at[entry] == last]
            spared = [entry for entry in doomed if hits[entry][-1] != last]
            if len(doomed) < 2 or not spared:
                break
            for entry in spared:
                out_at[entry] = next(number for number in hits[entry] if number > last)
    return {entry: (number,) for entry, number in out_at.items() if number != _NEVER}


def _salvo_exits(rows: Rows, game: Any) -> Exits:
    changes = _status_changes(rows, game)
    # By round: when its latest publication was undone, and the players that it left out.
    latest: dict[int, tuple[int | None, set[int]]] = {}
    standing = []
    publications = rows("salvo.Publication").filter(session=game).order_by("pk")
    for number, published_after, undone_after, keeps_departures in publications.values_list(
        "round__number", "status_changes", "retraction__status_changes", "keeps_departures"
    ):
        departed = _out_of_play(changes[:published_after])
        if keeps_departures and number in latest:
            departed = set(latest[number][1])
            for entry, kind in changes[latest[number][0] : published_after]:
                if kind == "disqualified":
                    departed.add(entry)
                elif kind == "reinstated":
                    departed.discard(entry)
            if number - 1 in latest:
                departed |= latest[number - 1][1]
        latest[number] = (undone_after, departed)
        if undone_after is None:
            standing.append(departed)
    order = {entry: position for position, (entry, _kind) in enumerate(changes)}
    exits: Exits = {
        entry: (sum(entry not in each for each in standing), _AFTER_EVERY_WAVE, order[entry])
        for entry in _out_of_play(changes)
    }
    sunk = rows("salvo.Elimination").filter(session=game, publication__retraction=None)
    for entry, number, wave in sunk.order_by("pk").values_list(
        "entry_id", "publication__round__number", "wave"
    ):
        exits[entry] = (number, wave or 1)
    return exits

"""Says which names on a list cannot go on the roster as they stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sessions_app.rules.name_lists.lines import Line
from sessions_app.rules.names import NameFault, fault_in, fold_name


@dataclass(frozen=True)
class Obstacle:
    """Why a line cannot be added. With no field set, the roster has no room for it."""

    fault: NameFault | None = None
    on_roster_as: str = ""
    same_as: Line | None = None


def obstacles(
    lines: Sequence[Line], places: Sequence[int], roster: Mapping[str, str], room: int
) -> Iterator[tuple[int, Obstacle]]:
    """Check the lines at these places, in turn, against a roster given as names by their fold."""
    accepted: dict[str, Line] = {}
    for place in places:
        line = lines[place]
        folded = fold_name(line.text)
        obstacle = Obstacle(fault_in(line.text), roster.get(folded, ""), accepted.get(folded))
        if obstacle != Obstacle() or len(accepted) >= room:
            yield place, obstacle
        else:
            accepted[folded] = line

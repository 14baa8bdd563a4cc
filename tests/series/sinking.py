"""Calls that put radio fleets out in an order of the test's choosing."""


def calls_for(fleets, groups):
    """Calls that sink the groups from the last to the first, each group with one call.

    Raises `LookupError` if the fleets lie so that it cannot be done.
    """
    calls, afloat = [], dict(fleets)
    has_winner = len(groups[0]) == 1 and len(groups) > 1
    last_cells = _last_cells(fleets, groups)
    for group, last in reversed(list(zip(groups, last_cells, strict=True))[has_winner:]):
        cells = set().union(*(afloat.pop(name) for name in group))
        calls += [*sorted(cells - set(calls) - {last}), last]
    return calls


def _last_cells(fleets, groups):
    """For each group, a cell that all of it covers, and no fleet that goes out earlier does."""
    cells = []
    for position, group in enumerate(groups):
        earlier = [fleets[name] for later in groups[position + 1 :] for name in later]
        own = set.intersection(*(fleets[name] for name in group)).difference(*earlier)
        if not own:
            raise LookupError(f"No call can sink {group} last.")
        cells.append(min(own))
    return cells

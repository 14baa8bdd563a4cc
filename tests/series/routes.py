"""Who may use each route of the series app. tests/privacy visits them all, in every role."""

ROUTES = {}


def furnish(scene):
    """Add what these routes need to a scene of tests/privacy, before its roster is locked."""

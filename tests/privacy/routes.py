"""Every route of the site. A new one fails the walk until its app's routes.py lists it."""

from importlib import import_module

from django.urls import URLResolver, get_resolver

_APPS = ("battleship_site", "accounts", "sessions_app", "calls", "salvo", "series", "outbox")
_LISTS = [import_module(f"tests.{app}.routes") for app in _APPS]

ROUTES = {name: route for each in _LISTS for name, route in each.ROUTES.items()}


def furnish(scene):
    """Let each app add to the scene what its routes need, such as a series to show."""
    for each in _LISTS:
        if hasattr(each, "furnish"):
            each.furnish(scene)


def url_table(patterns=None, prefix="", namespace=""):
    """Each route that Django has, by its name if it has one, with its pattern and its view."""
    table = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = f"{prefix}{each.pattern}"
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            found = url_table(each.url_patterns, pattern, inner)
        else:
            found = {f"{namespace}{each.name}" if each.name else pattern: (pattern, each.callback)}
        assert not table.keys() & found.keys(), "Two routes have one name."
        table |= found
    return table

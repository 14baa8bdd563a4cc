"""What each release offered to other programs is still there.

A list in tests/data/releases/ is written once, at its release, and never changed.
"""

import inspect
import json
import os
import pkgutil
import re
import subprocess
import sys

import pytest
from django.urls import resolve

from battleship_site import cli
from tests.privacy.routes import ROUTES
from tests.support.releases import FOLDER
from tests.support.server import ROOT

LISTS = [json.loads(file.read_text()) for file in sorted(FOLDER.glob("*.json"))]


def promised(kind):
    """Everything of that kind in any release's list, once."""
    if isinstance(LISTS[0][kind], dict):
        return {key: value for each in LISTS for key, value in each[kind].items()}.items()
    return sorted({item for each in LISTS for item in each[kind]})


def test_every_route_still_answers_to_its_methods():
    # The walk in tests/privacy proves that each route takes the methods that ROUTES gives it.
    for pattern, methods in promised("routes"):
        address = re.sub(r"<[^>]+>", "1234", pattern.replace("<day:day>", "2031-01-10"))
        view_name = resolve(address).view_name
        assert set(methods) <= set(ROUTES[view_name].methods), pattern


@pytest.mark.parametrize("command", promised("commands"))
def test_every_command_still_takes_its_flags(command):
    try:
        cli._parser().parse_args(command.split())
    except SystemExit as exit_:
        assert exit_.code == 0  # noqa: PT017


def test_every_variable_still_reaches_its_setting():
    variables = dict(promised("settings"))
    code = (
        "import json, sys; from battleship_site import settings as s;"
        "print(json.dumps({name: str(getattr(s, name)) for name in sys.argv[1:]}))"
    )
    found = json.loads(
        subprocess.check_output(
            [sys.executable, "-c", code, *(setting for _, setting, _ in variables.values())],
            env={**os.environ, **{name: value for name, (value, _, _) in variables.items()}},
            cwd=ROOT,
        )
    )
    for name, (_, setting, expected) in variables.items():
        assert expected in found[setting], name


@pytest.mark.parametrize(("name", "parameters"), promised("callables"))
def test_every_function_still_takes_its_arguments(name, parameters):
    now = [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(pkgutil.resolve_name(name)).parameters.values()
    ]
    assert now[: len(parameters)] == parameters
    assert all(default is not None for _, _, default in now[len(parameters) :])


@pytest.mark.parametrize("name", promised("names"))
def test_every_name_still_imports(name):
    assert callable(pkgutil.resolve_name(name))

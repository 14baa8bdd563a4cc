"""Templates point one way, as imports do. A higher app reaches a lower page through a slot."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TEMPLATES = ROOT / "templates"
TOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]
CONTRACTS = TOOLS["importlinter"]["contracts"]
LAYERS = next(each["layers"] for each in CONTRACTS if each["name"] == "Imports run one way")
DEPTHS = {app: depth for depth, row in enumerate(LAYERS) for app in row.split(" | ")}
FOLDERS = {app.removesuffix("_app"): app for app in DEPTHS}
LIBRARIES = {file.stem: app for app in DEPTHS for file in (ROOT / app).glob("templatetags/*.py")}


def apps_used_by(source):
    loaded = " ".join(re.findall(r"{% load (.*?) %}", source)).split()
    named = re.findall(r"""{% (?:url|include|extends) ["'](\w+)[:/]""", source)
    return {*map(LIBRARIES.get, loaded), *map(FOLDERS.get, named)} - {None}


def test_tags_routes_and_templates_are_all_noticed():
    source = """{% load static series %}{% url 'outbox:x' %}{% include "sessions/x.html" %}"""
    assert apps_used_by(source) == {"series", "outbox", "sessions_app"}


@pytest.mark.parametrize("folder", ["sessions", "calls", "salvo", "series"])
def test_a_template_uses_only_its_own_app_and_those_below(folder):
    own = FOLDERS[folder]
    wrong = [
        (file.name, app)
        for file in (TEMPLATES / folder).rglob("*.html")
        for app in apps_used_by(file.read_text())
        if app != own and DEPTHS[app] <= DEPTHS[own]
    ]
    assert wrong == []


def test_every_slot_is_filled_and_every_filling_has_a_slot():
    sources = "".join(file.read_text() for file in TEMPLATES.rglob("*.html"))
    fillings = {file.stem for file in TEMPLATES.glob("*/slots/*.html")}
    assert set(re.findall(r'{% slot "(\w+)"', sources)) == fillings

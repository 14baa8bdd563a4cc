import json
from pathlib import Path

import pytest

from sessions_app.rules.names import NameFault, best_match, exact_fold, fault_in, fold_name

EXAMPLES = json.loads((Path(__file__).parents[2] / "data" / "typed-input.json").read_bytes())


@pytest.mark.parametrize(
    "name",
    [
        *EXAMPLES["names_accepted"],
        "Hotspot 310123401",
        "310123401 2E0ABC",
        "KD9 310123401",
        "Ada 3101234 2024",
        "3101234/3101235",
        "Ada 2023 2024 2025",
        "Bob 462.5625 467.5625",
        "Bob 146.520/446.000",
        "Bob 462.5625 3101234",
        "Bob 147.000 +0.600",
        "K1ABC@146.52MHz",
        "Ada +1",
        "Ann@home",
        "Cy @ Mt.Hood",
    ],
)
def test_radio_ids_years_frequencies_and_places_are_ordinary(name):
    assert fault_in(name) is None


@pytest.mark.parametrize(
    "name",
    [
        *EXAMPLES["names_refused"][1:],
        "Ada (555) 010-0199",
        "Ada5550100199",
        "555.010.0199",
        "07700 900123",
        "0171/1234567",
        "06 12 34 56 78",
        "Bo +49 30 1234",
        "＋３４ ６００ １２３",
    ],
)
def test_phone_numbers(name):
    assert fault_in(name) is NameFault.PHONE_NUMBER


@pytest.mark.parametrize(
    "name", ["ada@example.org", "Ada <a.b@mail.example.de>", "ADA＠EXAMPLE.ORG", "a @ example.com"]
)
def test_addresses(name):
    assert fault_in(name) is NameFault.EMAIL_ADDRESS


@pytest.mark.parametrize(
    "names",
    [
        *EXAMPLES["names_that_collide"],
        ["W0XYZ", "wøxyz", "WOXYZ", "W∅XYZ", "W0\u0338XYZ", "Ｗ０ＸＹＺ"],
        ["K1AB/P", "K1ABP"],
    ],
)
def test_names_that_collide(names):
    assert len(set(map(fold_name, names))) == 1


def test_the_exact_fold_tells_stored_twins_apart():
    assert [exact_fold(name) for name in ["W0-XYZ", "WØXYZ"]] == ["w0xyz", "woxyz"]


@pytest.mark.parametrize(
    ("typed", "roster", "found"),
    [
        ("wøxyz", ["Ada", "W0XYZ"], "W0XYZ"),
        ("w0xyz", ["WØXYZ", "W0XYZ"], "W0XYZ"),
        ("wøxyz", ["W0XYZ", "WØXYZ"], "WØXYZ"),
        ("woxyz", ["W0XYZ", "WØXYZ"], "WØXYZ"),
        ("WØXYZ", ["WOXYZ", "W0XYZ"], "W0XYZ"),
        ("ko-aaa", ["K0AAA", "KOAAA"], "KOAAA"),
        ("K0O", ["K00", "KOO"], None),
        ("Bo", ["Bob"], None),
    ],
)
def test_among_twins_an_exact_match_wins(typed, roster, found):
    assert best_match(typed, roster) == found

import json
from pathlib import Path

import pytest

from sessions_app import codes

EXAMPLES = json.loads((Path(__file__).parents[1] / "data" / "typed-input.json").read_bytes())


@pytest.mark.parametrize("example", EXAMPLES["codes"], ids=lambda example: example["code"])
def test_a_code_is_found_however_its_zeros_are_typed(example):
    for typed in example["typed"]:
        assert codes.fold_code(codes.game_code_in(typed)) == codes.fold_code(example["code"])


@pytest.mark.parametrize(
    "text",
    [
        " boat-7 ",
        "example.org/g/boat7",
        "http://192.168.1.4:8000/g/BOAT7/board/?player=3#top",
        "Join us at <https://example.org/s/BOAT7>. See you!",
        "https://example.org/organize/BOAT7/",
        "https://example.org/?code=BOAT7&x=1",
        "https://out.example.com/?u=https%3A%2F%2Fexample.org%2Fg%2FBOAT7%2F&h=1",
    ],
)
def test_a_code_is_taken_from_a_link(text):
    assert codes.game_code_in(text) == "BOAT7"


def test_a_chosen_code_keeps_its_letter_o_and_stores_a_slashed_zero_as_zero():
    assert codes.clean_chosen_code("wø-oak") == "W0OAK"

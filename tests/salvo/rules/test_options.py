import subprocess
import sys

import pytest

from salvo.rules import Setup, setup_for

TABLE = [
    (5, 5, 15, 30, 5),
    (6, 7, 15, 30, 4),
    (8, 10, 15, 30, 3),
    (11, 15, 15, 30, 2),
    (16, 25, 20, 50, 2),
    (26, 40, 25, 80, 2),
]


@pytest.mark.parametrize(("fewest", "most", "size", "laid", "each"), TABLE)
def test_every_row_of_the_size_table(fewest, most, size, laid, each):
    for players in range(fewest, most + 1):
        assert setup_for(players) == Setup(size=size, ships_laid=laid, ships_each=each)


@pytest.mark.parametrize("players", [-1, 0, 4, 41])
def test_other_numbers_of_players_are_refused(players):
    with pytest.raises(ValueError, match=f"5 to 40 players, not {players}"):
        setup_for(players)


def test_the_rules_load_without_django():
    program = "import sys, salvo.rules; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0

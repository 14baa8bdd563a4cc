from calls.rules.formats import Format


def test_the_playoff_of_a_game_in_which_players_fire_is_never_an_official_game():
    assert Format.of({"lives": 5, "fire": True}).playoff_lives == 5
    assert Format.of({"lives": 5, "fire": True, "playoff_lives": 1}).playoff_lives == 1
    assert Format.of({"lives": 5}).playoff_lives == 17

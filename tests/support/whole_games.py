from tools.rig.games import Game  # noqa: F401

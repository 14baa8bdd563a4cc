"""How long a game is likely to take, and how it is likely to end, from simulated games."""

"""Radio Battleship: calls, claims and the logical caller."""

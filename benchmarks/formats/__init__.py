"""How long a radio game takes with each number of lives."""

"""Series of games: schedules, seasons, standings and prizes."""

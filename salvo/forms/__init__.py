"""The forms of players and moderators. The services check what the rules allow."""

"""What a long season costs: its page against a session's results page."""

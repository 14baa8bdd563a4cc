"""The hosts' pages for the destinations of a session or a series."""

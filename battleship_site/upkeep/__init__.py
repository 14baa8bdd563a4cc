"""What lets a site be left alone: its status page, and the care of its SQLite file."""

"""Backups. One is a sealed SQLite file, whichever database it came from or is restored to."""

"""Kills the real server in mid-play, again and again, and checks what survived each time."""

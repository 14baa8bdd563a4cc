"""How long a call takes to reach every phone, measured against the real server."""

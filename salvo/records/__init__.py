"""Writing record.json, and reading and checking one without Django."""

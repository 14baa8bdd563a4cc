"""Reading and checking record.json, without Django."""

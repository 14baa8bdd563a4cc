"""Plain Python: which addresses are allowed, how long to wait, and what an answer means."""

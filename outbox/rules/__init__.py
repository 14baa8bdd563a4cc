"""Plain Python: which addresses are allowed, how long to wait, and where to split a message."""

"""Plain Python, with no Django."""

"""Plain Python, with no Django, clock or unseeded chance."""

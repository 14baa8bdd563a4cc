"""Reads: what each destination has yet to hear, and how its deliveries stand."""

"""The rules of Salvo, S2 to S11, in plain Python: no Django, no clock, no global randomness."""

from salvo.rules.options import Setup, setup_for

__all__ = ["Setup", "setup_for"]

"""The rules of Salvo, S2 to S11, in plain Python: no Django, no clock, no global randomness."""

from salvo.rules.options import Setup, setup_for
from salvo.rules.orders import list_cells

__all__ = ["Setup", "list_cells", "setup_for"]

"""Figures with their 95% confidence intervals."""

from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

_Z = NormalDist().inv_cdf(0.975)


def mean(values: NDArray[np.intp]) -> str:
    return f"{values.mean():.2f} ± {_Z * values.std(ddof=1) / sqrt(len(values)):.2f}"


def share(outcomes: NDArray[np.bool_]) -> str:
    """With Wilson's interval, which stays honest near 0% and 100%."""
    rate, spread = float(outcomes.mean()), _Z**2 / len(outcomes)
    middle = (rate + spread / 2) / (1 + spread)
    margin = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return f"{rate:.1%} ({max(middle - margin, 0):.1%} to {middle + margin:.1%})"

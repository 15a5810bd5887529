"""Wealth is earned a view at a time and halves at a steady rate.

It is kept as a horizon: the time at which it will have decayed to one. So it needs no updating
as time passes, and earnings add up the same in any order, as an imported past requires.
"""

import math
from collections.abc import Iterable

import numpy as np

from profiles.agents.constants import CONSTANTS

NOTHING = -1e9  # The horizon of no wealth. Not every database stores infinity.


def earned(amount: float, clock: int) -> float:
    return clock + CONSTANTS.half_life * math.log2(amount)


def total(horizons: Iterable[float]) -> float:
    halvings = np.array([NOTHING, *horizons]) / CONSTANTS.half_life
    return float(np.logaddexp2.reduce(halvings)) * CONSTANTS.half_life


def worth(horizon: float, clock: int) -> float:
    return float(2 ** ((horizon - clock) / CONSTANTS.half_life))

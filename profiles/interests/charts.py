"""How each interest's strength has moved, as the points of a small SVG chart."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from profiles.agents.constants import CONSTANTS
from profiles.interests.queries import Node
from profiles.models.interests import Profile, View

VIEWS_SHOWN = 1500
WIDTH, HEIGHT, STEPS = 240, 48, 80


@dataclass(frozen=True)
class Charts:
    points: dict[int, str]  # For each interest, on one scale
    views: int
    since: datetime | None


def strength_charts(profile: Profile, nodes: list[Node]) -> Charts:
    """Worked out from the views, so a chart follows its pages when they are moved or forgotten."""
    lead_in = 4 * CONSTANTS.half_life  # What came before that has all but decayed.
    seen = View.objects.seen(profile.pk).order_by("clock")
    recent = seen.filter(clock__gt=profile.clock - VIEWS_SHOWN - lead_in)
    rows = list(recent.values_list("clock", "visit__page__placement__interest"))
    if not rows or not nodes:
        return Charts({}, 0, None)
    start = max(rows[0][0] - 1, profile.clock - VIEWS_SHOWN)
    times = np.linspace(start, profile.clock, STEPS + 1)
    clocks = defaultdict(list)
    for clock, holder in rows:
        clocks[holder].append(clock)

    def curve(node: Node) -> NDArray[np.float64]:
        ages = times[:, None] - [
            clock for each in node.family for clock in clocks[each.interest.pk]
        ]
        return np.asarray(np.sum(0.5 ** (ages / CONSTANTS.half_life), axis=1, where=ages >= 0))

    curves = {node.interest.pk: curve(node) for node in nodes}
    peak = max(1.0, *(values.max() for values in curves.values()))
    points = {pk: _points(values / peak) for pk, values in curves.items()}
    since = seen.filter(clock__gt=start).values_list("visit__at", flat=True).first()
    return Charts(points, profile.clock - start, since)


def _points(heights: NDArray[np.float64]) -> str:
    ys = (HEIGHT - 1 - heights * (HEIGHT - 3)).round(1).tolist()
    return " ".join(f"{step * WIDTH // STEPS},{y:g}" for step, y in enumerate(ys))

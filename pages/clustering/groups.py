"""Whether two groups of pages are one subject, and where one group comes apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pages.clustering.constants import CONSTANTS
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Floats, Vector

_LEAST_COHESION = 0.01


class Halves(NamedTuple):
    in_second: NDArray[np.bool_]
    affinity: float


def affinities(corpus: Corpus, these: Sequence[Vector], those: Sequence[Vector]) -> Floats:
    """How alike two groups are, relative to how alike each one's own pages are.

    Two samples of one subject come to about 1, whether that subject is narrow or broad.
    """
    cohesions = [
        np.array([max(group.cohesion, _LEAST_COHESION) for group in groups], np.float32)
        for groups in (these, those)
    ]
    return corpus.similarities(these, those) / np.sqrt(np.outer(*cohesions))


def cosine_without(similarity: Floats, centroid: Vector) -> Floats:
    """The cosine of a group's own pages to the rest of it, from their similarity to all of it."""
    to_sum = similarity * centroid.count
    rest_squared = (centroid.count * centroid.length) ** 2 - 2 * to_sum + 1
    return (to_sum - 1) / np.sqrt(np.maximum(rest_squared, 1))


def bisect(
    cosines: Floats, ties: Floats | None = None, start: NDArray[np.bool_] | None = None
) -> Halves | None:
    """The best cut through a group, from the cosines among its pages, if there is one.

    `ties` is any other reason for two pages to stay together. It moves the cut, but is no part
    of the affinity. `start` is a first guess at the second half.
    """
    if len(cosines) < 2 * CONSTANTS.smallest_half:
        return None
    alike = cosines if ties is None else cosines + ties
    alike = alike - np.diag(np.diag(alike))
    in_second = _principal_side(alike) if start is None else start
    for _ in range(CONSTANTS.refinements):
        sides = np.stack([~in_second, in_second], axis=1).astype(np.float32)
        if sides.sum(axis=0).min() < CONSTANTS.smallest_half:
            return None
        totals = alike @ sides
        sizes = sides.sum(axis=0)
        cohesions = (totals * sides).sum(axis=0) / (sizes * (sizes - 1))
        fits = totals / (sizes - sides) / np.sqrt(np.maximum(cohesions, _LEAST_COHESION))
        halves = Halves(in_second, _affinity(cosines, in_second))
        in_second = fits[:, 1] > fits[:, 0]
        if (in_second == halves.in_second).all():
            break
    return halves


def _principal_side(alike: Floats) -> NDArray[np.bool_]:
    """Which side of the group's first principal axis each page lies on."""
    means = alike.mean(axis=0)
    centred = alike - means - means[:, None] + means.mean()
    centred += np.eye(len(alike), dtype=np.float32)  # Keeps every eigenvalue positive.
    axis = centred[np.argmax(np.abs(centred).sum(axis=1))]
    for _ in range(30):
        axis = centred @ (axis - axis.mean())
        axis /= np.linalg.norm(axis) or 1
    side: NDArray[np.bool_] = axis > 0
    return side


def _affinity(cosines: Floats, in_second: NDArray[np.bool_]) -> float:
    def cohesion(side: NDArray[np.bool_]) -> float:
        size = int(side.sum())
        return max((float(cosines[side][:, side].sum()) - size) / (size**2 - size), _LEAST_COHESION)

    across = float(cosines[in_second][:, ~in_second].mean())
    return float(across / (cohesion(in_second) * cohesion(~in_second)) ** 0.5)

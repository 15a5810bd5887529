"""Guessing how well a page suits an interest, without reading it."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from pages.clustering.vectors import Floats, bucket_of
from pages.text.extraction import Anchor
from pages.text.terms import keywords
from profiles.agents.scouting import CONSTANTS

_MAX_STEMS = 20


class Scent:
    def __init__(self, strengths: Floats, own: Iterable[str], others: Iterable[str]) -> None:
        """`own` are addresses that the member read for this interest, and `others` the rest."""
        self._strengths = strengths / max(float(strengths.max()), 1e-9)
        self._own = Counter(stem for url in own for stem in _stems(url))
        self._others = Counter(stem for url in others for stem in _stems(url))

    def of_link(self, link: Anchor) -> float:
        words = [float(self._strengths[bucket_of(term)]) for term in keywords(link.text)]
        by_anchor = CONSTANTS.anchor_weight * math.sqrt(max(words, default=0))
        return by_anchor + CONSTANTS.address_weight * self.of_address(link.address.url)

    def of_address(self, url: str) -> float:
        """From 0 to 1: how much of what the member read near this address was for the interest."""
        share = 0.5  # On a site that they have never read
        for stem in _stems(url):
            own, others = self._own[stem], self._others[stem]
            if not (own or others):
                return share * CONSTANTS.untrodden_factor
            share = (own + share) / (own + others + 1)
        return share


def _stems(url: str) -> list[str]:
    """The site, then ever longer beginnings of the path, cut where a word ends."""
    parts = urlsplit(url)
    ends = [match.end() for match in re.finditer(r"[^\W_]+", parts.path)]
    return [parts.netloc + parts.path[:end] for end in [0, *ends[:_MAX_STEMS]]]

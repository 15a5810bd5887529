"""The sizes of installation, and what their members search for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks import finding, recommending_scale
from pages.hits import Hit

SLUG = "large"
BUSIEST = "reader"


@dataclass(frozen=True)
class Size:
    members: int
    opens: int
    pages: int  # Of the busiest member
    site_pages: int


SIZES = {
    "empty": Size(2, 0, 0, 0),
    "usual": Size(50, 100_000, 10_000, 2000),
    "tenfold": Size(500, 1_000_000, 100_000, 20_000),
}


class World(recommending_scale.World):
    """Searches use the words of the busiest member's pages, so they match those too."""

    def __init__(self, size: Size, sites: Path, model: str) -> None:
        self.corpus = finding.Corpus(sites, size.pages)
        used = set(re.findall("[a-z]{4,}", " ".join(self.corpus.sentences).lower()))
        known = used if model == "none" else used & set(recommending_scale.vocabulary(model))
        super().__init__(max(1000, size.opens // 10), size.members, sorted(known))
        self._asked: set[str] = set()

    def clicks(self, count: int) -> Iterator[tuple[str, str, Hit]]:
        for name, query, hit in super().clicks(count):
            yield BUSIEST if name == "sample0" else name, query, hit

    def fresh_queries(self, count: int) -> list[str]:
        """None has been given out before, so no cache has its answer."""
        drawn = dict.fromkeys(query for _, query, _ in self.clicks(min(999, 20 * count)))
        fresh = list(islice((query for query in drawn if query not in self._asked), count))
        self._asked.update(fresh)
        return fresh if len(fresh) == count else fresh + self.fresh_queries(count - len(fresh))

"""Simulated members with short queries that repeat.

click-model.csv is Table 4 of A. Birukou, E. Blanzieri and P. Giorgini, "Implicit: a multi-agent
recommendation system for web search" (2010), whose experiments the first two figures repeat.
"""

import csv
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count, product
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.random import Generator

from benchmarks import harness, replay
from community.sics.table import Array
from pages.hits import Hit

USERS = 5
RELEVANT = 0.1

_numbers = count()


class Town:
    """A new community whose members search, open and are learned from as on the portal."""

    def __init__(self, members: int) -> None:
        from community.models import Community

        self.community = Community.objects.create(slug=f"town-{next(_numbers)}")
        self.members = [replay.member(self.community, f"sample{n}") for n in range(members)]

    def look(self, who: int, query: str) -> list[str]:
        from community.recommending import recommend

        return [item.link.url for item in recommend(self.members[who], query).promoted_links]

    def search(self, who: int, query: str, url: str, days_ago: int) -> list[str]:
        """Search and open a page. Returns what was promoted."""
        from community.actions import observing
        from community.recommending import recommend

        membership, at = self.members[who], datetime.now(UTC) - timedelta(days=days_ago)
        promoted = recommend(membership, query).promoted_links
        search = observing.record_search(membership.member, membership, query, promoted, at=at)
        observing.record_open(membership.member, search.pk, Hit.clean(url, "A page"), at=at)
        replay.learn(self.community)
        return [item.link.url for item in promoted]


def address(subject: str, number: object) -> str:
    return f"https://example.org/{subject}/{number}"


def click_model() -> dict[str, Array]:
    with Path(__file__).with_name("click-model.csv").open() as file:
        _, *rows = csv.reader(file)
    return {keyword: np.array(chances, float) for keyword, *chances in rows}


def play(town: Town, table: dict[str, Array], searches: int, random: Generator) -> Counter[str]:
    tastes = [
        {keyword: row + random.uniform(0, 0.05, len(row)) for keyword, row in table.items()}
        for _ in town.members
    ]
    counts: Counter[str] = Counter()
    for days_ago, who in product(range(searches, 0, -1), range(len(tastes))):
        keyword = str(random.choice(list(table)))
        chances = tastes[who][keyword] / tastes[who][keyword].sum()
        opened = address(keyword, random.choice(len(chances), p=chances))
        promoted = town.search(who, keyword, opened, days_ago)
        relevant = {address(keyword, rank) for rank in np.flatnonzero(chances >= RELEVANT)}
        hits = len(relevant.intersection(promoted))
        counts.update(promoted=len(promoted), relevant=len(relevant), hits=hits)
    return counts


def precision_and_recall(rounds: int, random: Generator) -> tuple[float, float]:
    counts = sum((play(Town(USERS), click_model(), 25, random) for _ in range(rounds)), Counter())
    return counts["hits"] / counts["promoted"], counts["hits"] / counts["relevant"]


def rule_correlation(random: Generator) -> float:
    from community.models import Search
    from community.models.rules import Rule
    from pages.text.terms import terms

    town, table = Town(USERS), dict(list(click_model().items())[:5])
    play(town, table, 50, random)
    rules = Rule.objects.filter(community=town.community, membership=None)
    mined = {(rule.words, rule.link.url): rule.opens for rule in rules.select_related("link")}
    searches = Counter(
        Search.objects.filter(membership__in=town.members).values_list("text", flat=True)
    )
    confidences = [
        mined.get((terms(keyword)[0], address(keyword, rank)), 0) / searches[keyword]
        for keyword, row in table.items()
        for rank in range(len(row))
    ]
    return float(np.corrcoef(confidences, np.concatenate(list(table.values())))[0, 1])


def own_meaning_first(sizes: tuple[int, int], random: Generator) -> list[bool]:
    """Each member opens 8 pages: of their group's 20, or one time in four of everyone's 10."""
    groups = ["coffee"] * sizes[0] + ["software"] * sizes[1]
    town = Town(len(groups))
    for days_ago, who in product(range(10, 2, -1), range(len(groups))):
        subject, pages = ("office", 10) if random.random() < 0.25 else (groups[who], 20)
        page = random.integers(pages)
        town.search(who, f"{subject}{page}", address(subject, page), days_ago)
    # Every other member looks up the word. The rest, who never have, are then asked.
    for who in range(0, len(groups), 2):
        town.search(who, "java", address(groups[who], "java"), 1)
    return [
        town.look(who, "java")[:1] == [address(groups[who], "java")]
        for who in range(1, len(groups), 2)
    ]


def crowd_beats_habit() -> bool:
    town = Town(5)
    for who in 1, 2, 3:
        town.search(who, "timesheet", address("crowd", 1), 101)
    for days_ago in range(100, 0, -1):
        town.search(0, "timesheet", address("habit", 1), days_ago)
    return all(town.look(who, "timesheet")[0] == address("crowd", 1) for who in range(5))


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--seed", type=int, default=100, help="seeds below 100 are for tuning")
    options = parser.parse_args(argv)
    harness.install(KITH_MODEL=options.model)
    random, few = np.random.default_rng(options.seed), range(max(1, options.rounds // 5))

    precision, recall = precision_and_recall(options.rounds, random)
    harness.report("Five users, promoted links: precision", precision, 0.7)
    harness.report("Five users, promoted links: recall", recall, 0.4)
    correlation = fmean(rule_correlation(random) for _ in few)
    harness.report("Rule confidence against the click model: Pearson", correlation, 0.9)
    for sizes in (10, 10), (18, 6):
        first = fmean(own for _ in few for own in own_meaning_first(sizes, random))
        harness.report(f"Groups of {sizes[0]} and {sizes[1]}: their own link first", first, 0.9)
    harness.report("Three colleagues outrank 100 days of one", crowd_beats_habit(), True)


if __name__ == "__main__":
    main(sys.argv[1:])

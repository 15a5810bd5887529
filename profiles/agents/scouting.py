"""When scouts go out, which of them go, and what their finds are worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple


@dataclass(frozen=True)
class Constants:
    # Sending
    least_wealth: float = 3.0
    grace: timedelta = timedelta(minutes=2)
    between_rounds: timedelta = timedelta(hours=8)
    between_tries: timedelta = timedelta(minutes=10)  # For one that could not send
    longest_absence: timedelta = timedelta(days=14)
    longest_trip: timedelta = timedelta(hours=1)
    scouts_per_round: int = 2
    daily_trips: int = 60
    daily_trips_on_request: int = 100  # In all, so that "Scout now" outlasts the rounds.
    curiosity: float = 0.25
    # Where a followed find is worth 1. Bringing something beats bringing nothing.
    brought_merit: float = 0.02
    dismissed_merit: float = 0.1

    # A trip
    seeds: int = 50
    link_fetches: int = 25
    engine_fetches: int = 8  # With the search itself
    offers: int = 30
    probe_terms: int = 60

    # The link frontier
    seed_promise: float = 2.2
    deepest: int = 3
    depth_factor: float = 0.85
    miss_factor: float = 0.6  # For the links of a page that was of no use
    anchor_weight: float = 0.5
    address_weight: float = 2.0
    untrodden_factor: float = 0.8  # Where an address leaves the paths that the member has read
    misses_per_shape: int = 3
    most_leads: int = 300
    most_remembered: int = 1000

    # Finds
    focus_pages: int = 15
    address_share: float = 0.5  # Of a score
    least_cosine: float = 0.2
    least_first_cosine: float = 0.35  # While any two pages still look a little alike
    least_of_usual: float = 0.6  # Of the cosine that is usual for one of the interest's own pages
    least_without_closest: float = 0.9  # Of the least cosine
    least_trust: float = 0.7  # What is left of a score when the two agents are nothing alike
    full_similarity: float = 0.5  # Two agents on one subject are about this alike.
    twin_overlap: float = 0.9
    finds_per_interest: int = 30
    finds_from_peers: int = 5  # Besides those, since nobody checks what a peer says of a page

    # The feed
    crowding: float = 2.0
    idle_half_life: int = 200  # In views, on top of the decay of wealth itself

    # Rewards, where a view is worth 1
    good_find_reward: float = 0.05
    most_rewarded_finds: int = 5
    followed_reward: float = 1.0


CONSTANTS = Constants()


class Kind(StrEnum):
    LINKS = "links"
    ENGINE = "engine"
    SITES = "sites"
    RENDEZVOUS = "rendezvous"


class Record(NamedTuple):
    """How one kind of scout has done for one interest."""

    trips: int
    brought: int
    followed: int
    dismissed: int

    @property
    def merit(self) -> float:
        """About how many finds the member follows for each trip."""
        hints = CONSTANTS.brought_merit * self.brought - CONSTANTS.dismissed_merit * self.dismissed
        return (self.followed + hints + 0.5) / (self.trips + 1)


def choose(records: Mapping[Kind, Record]) -> list[Kind]:
    """The kinds to send on a round: all that are untried, or else those that promise most.

    A kind's promise grows for as long as it is passed over (an upper confidence bound), so one
    that did badly gets another chance.
    """
    if untried := [kind for kind, record in records.items() if not record.trips]:
        return untried
    trips = sum(record.trips for record in records.values())
    promise = {
        kind: record.merit + CONSTANTS.curiosity * math.sqrt(math.log(trips) / record.trips)
        for kind, record in records.items()
    }
    return sorted(promise, key=lambda kind: -promise[kind])[: CONSTANTS.scouts_per_round]


def trust(similarity: float) -> float:
    """The weight of an offer from an agent that is this much like the one who asked."""
    alike = min(max(similarity / CONSTANTS.full_similarity, 0), 1)
    return CONSTANTS.least_trust + (1 - CONSTANTS.least_trust) * alike


def query_for(words: list[str], trip: int) -> str:
    """The strongest word with two others, a different pair on each trip."""
    pairs = [(first, second) for second in range(1, len(words)) for first in range(1, second)]
    chosen = [0, *pairs[trip % len(pairs)]] if pairs else range(len(words))
    return " ".join(words[number] for number in chosen)

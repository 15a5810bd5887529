"""What the worker has learned, as far as the composer needs it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Protocol


def rule_key(terms: Sequence[str]) -> str:
    return " ".join(sorted(terms))


def covering_keys(terms: Sequence[str]) -> list[str]:
    """The rules that together cover a query, since one rule has at most two words."""
    return [rule_key(pair) for pair in pairwise(terms)] or list(terms)


class Theory(Protocol):
    def vectors(self, link_ids: Sequence[int]) -> Mapping[int, bytes]:
        """The packed vectors of each link's title and past queries."""

    def has_link_rules(self, keys: Sequence[str], link_ids: Sequence[int]) -> bool:
        """Whether one of these links has a well-supported rule for every key."""

    def member_rules(self, keys: Sequence[str]) -> Mapping[int, int]:
        """For each member with a rule for every key, how often the weakest of them held."""

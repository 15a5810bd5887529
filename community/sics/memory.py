"""One community's observations as arrays, from which the composer draws its candidates."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import compress
from typing import Any

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.meaning import Meanings
from community.sics.table import Array, Register, Table, distinct, maxima, totals
from community.sics.wordings import EMPTY, Wordings
from pages.text.terms import keywords

Rows = Sequence[Sequence[Any]]

NOBODY = 0  # The member in row 0, who fills unused places
_MEMBER_BITS = 24
_DAY_BITS = 16
_VERDICTS = {True: 1, None: 0, False: -1}


def in_days(moment: datetime) -> float:
    return moment.timestamp() / 86_400


def pair_of(links: Array, members: Array) -> Array:
    pairs: Array = links.astype(np.int64) << _MEMBER_BITS | members
    return pairs


def unpair(pairs: Array) -> tuple[Array, Array]:
    return pairs >> _MEMBER_BITS, pairs & (1 << _MEMBER_BITS) - 1


def count_votes(pairs: Array, at: Array) -> tuple[Array, Array]:
    """Each distinct pair of link and member, with its vote.

    A member's first day of opening a link counts 1, and each further day half the one before.
    """
    days = distinct(pairs << _DAY_BITS | at.astype(np.int64).clip(0, (1 << _DAY_BITS) - 1))
    voters, counts = np.unique(days >> _DAY_BITS, return_counts=True)
    return voters, 2 - 0.5 ** (counts - 1.0)


class Memory:
    """Add and drop rows as the database changes, then `settle`."""

    def __init__(self, now: float) -> None:
        self.born = now  # Sums that fade are kept as of this moment.
        self.wordings = Wordings()
        self.meanings = Meanings()
        self.pins: dict[int, list[frozenset[str]]] = {}
        self.links = Register(
            title=np.int32, usable=bool, voters=np.int32, recent=float, length=float
        )
        self.members = Register(links=float, named=float, month=float, half_year=float)
        self.members.enter([NOBODY])
        self.titles = Table(link=np.int32, wording=np.int32)
        self.searches = Table(
            search=np.int64, member=np.int32, wording=np.int32, at=float, shared=bool, left=bool
        )
        self.opens = Table(
            id=np.int64,
            search=np.int64,  # 0 for a share without one
            link=np.int32,
            pair=np.int64,
            wording=np.int32,
            note=np.int32,
            at=float,
            named=bool,
            shared=bool,
            weight=np.float32,  # Its part of its member's vote for its link
        )
        self.votes = Table(
            pair=np.int64,
            link=np.int32,
            member=np.int32,
            vote=float,
            at=float,
            length=np.float32,
            shared=bool,
            named_open=np.int64,  # The latest, or 0
            named_at=float,
        )
        self.shown = Table(
            search=np.int64,
            link=np.int32,
            member=np.int32,
            wording=np.int32,
            at=float,
            shared=bool,
            providers=(np.int32, CONSTANTS.names_shown),
            opened=bool,
            verdict=np.int8,
        )
        self._unsettled: list[Array] = []

    @property
    def is_cluttered(self) -> bool:
        """Whether struck rows have come to outnumber the living."""
        tables = [self.titles, self.searches, self.opens, self.votes, self.shown]
        return 2 * sum(t.struck for t in tables) > sum(t.size for t in tables) + 100_000

    def faded(self, at: Array | float, half_life: float) -> Array:
        return np.exp2(np.subtract(at, self.born) / half_life)

    def count_searches(self, wordings: Array) -> int:
        """How many shared searches had these wordings: the denominator of a rule's confidence."""
        return int(self.searches["shared"][self.searches.find("wording", wordings)].sum())

    def add_links(self, rows: Rows) -> None:
        ids, titles = zip(*rows, strict=True)
        links, wordings = self.links.enter(ids), self.wordings.enter(titles)
        self.links["usable"][links] = True
        self.links["title"][links] = wordings
        self.titles.append(len(rows), link=links, wording=wordings)

    def add_pins(self, rows: Rows) -> None:
        for link_id, words in rows:
            [link] = self.links.enter([link_id]).tolist()
            self.pins.setdefault(link, []).append(frozenset(keywords(words)))

    def add_meanings(self, rows: Rows) -> None:
        ids, centres = zip(*rows, strict=True)
        self.meanings.put(self.links.enter(ids), centres)

    def add_searches(self, rows: Rows) -> None:
        ids, members, texts, at, shared, accounts = zip(*rows, strict=True)
        self.searches.append(
            len(rows),
            search=ids,
            member=self.members.enter(members),
            wording=self.wordings.enter_queries(texts),
            at=at,
            shared=shared,
            left=[account is None for account in accounts],
        )

    def add_opens(self, rows: Rows) -> None:
        ids, search_ids, link_ids, members, notes, at, named, shared = zip(*rows, strict=True)
        searches = np.array([search or 0 for search in search_ids])
        known, sources = self._searches(searches)
        wordings = np.full(len(rows), EMPTY)
        wordings[known] = self.searches["wording"][sources]
        links = self.links.enter(link_ids)
        pairs = pair_of(links, self.members.enter(members))
        self.opens.append_where(
            known | (searches == 0),
            id=ids,
            search=searches,
            link=links,
            pair=pairs,
            wording=wordings,
            note=self.wordings.enter(notes),
            at=at,
            named=named,
            shared=shared,
        )
        self._unsettled.append(pairs)

    def add_shown(self, rows: Rows) -> None:
        known, sources = self._searches(np.array([search for search, *_ in rows]))
        if not len(sources):
            return
        _, links, providers, opened, useful = zip(*compress(rows, known), strict=True)
        width = CONSTANTS.names_shown
        padded = (id_ for ids in providers for id_ in (ids + [NOBODY] * width)[:width])
        of_search = "search", "member", "wording", "at", "shared"
        self.shown.append(
            len(sources),
            **{column: self.searches[column][sources] for column in of_search},
            link=self.links.enter(links),
            providers=self.members.enter(padded).reshape(-1, width),
            opened=opened,
            verdict=[_VERDICTS[verdict] for verdict in useful],
        )

    def _searches(self, ids: Array) -> tuple[Array, Array]:
        """Which of these searches are known, and their rows.

        Any other is newer than the journal as it was read, and will come with its evidence.
        """
        return self.searches.look_up("search", ids)

    def drop_links(self, ids: Collection[int]) -> None:
        """Forget what the links are: their titles, pins and vectors."""
        links = self.links.known(ids)
        self.links["usable"][links] = False
        self.titles.strike("link", links)
        self.meanings.drop(links)
        for link in links.tolist():
            self.pins.pop(link, None)

    def drop_searches(self, ids: list[int]) -> None:
        """Forget the searches, with their opens and recommendations."""
        if len(self.searches.strike("search", ids)):
            self._drop_evidence("search", np.array(ids))

    def drop_evidence_of(self, link_ids: Collection[int]) -> None:
        self._drop_evidence("link", self.links.known(link_ids))

    def _drop_evidence(self, column: str, values: Array) -> None:
        self.shown.strike(column, values)
        if len(struck := self.opens.strike(column, values)):
            self._unsettled.append(self.opens["pair"][struck])

    def settle(self) -> None:
        """Count again whatever depends on the opens that came or went."""
        if self._unsettled:
            pairs = distinct(np.concatenate(self._unsettled))
            self._unsettled.clear()
            links, members = unpair(pairs)
            self._count_pairs(pairs)
            self._count_links(distinct(links))
            self._count_members(distinct(members))

    def sort(self) -> None:
        """After loading, so that the first search does not have to."""
        self.wordings.texts.sort("hash")
        self.wordings.postings.sort("word")
        self.searches.sort("search", "member", "wording")
        self.opens.sort("search", "wording", "note")

    def _count_pairs(self, changed: Array) -> None:
        opens = self.opens
        rows = opens.find("pair", changed)
        at, named = opens["at"][rows], opens["named"][rows]
        pairs, votes = count_votes(opens["pair"][rows], at)
        groups, size = pairs.searchsorted(opens["pair"][rows]), len(pairs)
        opens["weight"][rows] = (votes / totals(groups, None, size))[groups]
        lengths = self.wordings.texts["length"]
        length = lengths[opens["wording"][rows]] + lengths[opens["note"][rows]]
        links, members = unpair(pairs)
        self.votes.strike("pair", changed)
        self.votes.append(
            size,
            pair=pairs,
            link=links,
            member=members,
            vote=votes,
            at=maxima(groups, at, size),
            length=totals(groups, length * opens["weight"][rows], size),
            shared=totals(groups, opens["shared"][rows], size) > 0,
            named_open=maxima(groups, opens["id"][rows] * named, size),
            named_at=maxima(groups, at * named, size),
        )

    def _count_links(self, links: Array) -> None:
        rows = self.votes.find("link", links)
        groups, votes = links.searchsorted(self.votes["link"][rows]), self.votes["vote"][rows]
        for column, values in {
            "voters": None,
            "recent": np.sqrt(votes) * self.faded(self.votes["at"][rows], CONSTANTS.link_half_life),
            "length": self.votes["length"][rows],
        }.items():
            self.links[column][links] = totals(groups, values, len(links))

    def _count_members(self, members: Array) -> None:
        rows = self.votes.find("member", members)
        groups = members.searchsorted(self.votes["member"][rows])
        named, at = self.votes["named_open"][rows] > 0, self.votes["named_at"][rows]
        for column, values in {
            "links": None,
            "named": named,
            "month": named * self.faded(at, CONSTANTS.short_half_life),
            "half_year": named * self.faded(at, CONSTANTS.long_half_life),
        }.items():
            self.members[column][members] = totals(groups, values, len(members))

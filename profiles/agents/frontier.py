"""Where a scout goes next: the nearest and most promising of the links that it has seen."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pages.text.extraction import Anchor
from profiles.agents import hazards
from profiles.agents.scent import Scent
from profiles.agents.scouting import CONSTANTS


class Lead(NamedTuple):
    url: str
    promise: float
    depth: int = 0  # In links from a page that the member read
    origin: int | None = None  # That page's id
    query: str = ""  # For an engine's result


@dataclass
class Frontier:
    leads: dict[str, Lead] = field(default_factory=dict)  # By address key
    tried: dict[str, None] = field(default_factory=dict)  # Keys, oldest first
    misses: Counter[str] = field(default_factory=Counter)  # In a row, by shape of address

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Frontier":
        leads = {key: Lead(*lead) for key, *lead in data.get("leads", [])}
        return cls(
            leads, dict.fromkeys(data.get("tried", [])), Counter(dict(data.get("misses", [])))
        )

    def to_json(self) -> dict[str, Any]:
        """Of bounded size. It is all lists, because a database may reorder an object."""
        best = heapq.nlargest(CONSTANTS.most_leads, self.leads.items(), lambda row: row[1].promise)
        return {
            "leads": [[key, *lead] for key, lead in best],
            "tried": list(self.tried)[-CONSTANTS.most_remembered :],
            "misses": (+self.misses).most_common(CONSTANTS.most_leads),
        }

    def set_out_from(self, seeds: Iterable[tuple[str, str, int]]) -> None:
        """Each seed is a page's key, address and id. One is fetched when no link promises more."""
        leads = {key: Lead(url, CONSTANTS.seed_promise, origin=pk) for key, url, pk in seeds}
        if leads.keys() <= self.tried.keys():  # They may have new links by now.
            self.tried = {key: None for key in self.tried if key not in leads}
        for key, lead in leads.items():
            self.add(key, lead)

    def add(self, key: str, lead: Lead, anchor: str = "") -> None:
        if key in self.tried:
            return
        if hazards.may_act(lead.url, anchor):
            self.strike_off(key)  # So that no innocent wording of the same link gets it in.
        elif key not in self.leads or lead.promise > self.leads[key].promise:
            self.leads[key] = lead

    def follow(self, lead: Lead, links: Iterable[Anchor], scent: Scent, *, is_good: bool) -> None:
        """Add the links of the page that `lead` led to."""
        if lead.depth >= CONSTANTS.deepest:
            return
        nearness = CONSTANTS.depth_factor**lead.depth * (1 if is_good else CONSTANTS.miss_factor)
        for link in links:
            if link.address.key not in self.tried:
                promise = scent.of_link(link) + nearness
                further = Lead(link.address.url, promise, lead.depth + 1, lead.origin)
                self.add(link.address.key, further, link.text)

    def in_order(self) -> list[tuple[str, Lead]]:
        """Best first, without those from a script that keeps making pages of no use."""
        worthwhile = [
            (key, lead)
            for key, lead in self.leads.items()
            if self.misses[hazards.shape_of(lead.url)] < CONSTANTS.misses_per_shape
            or not lead.depth
        ]
        return sorted(worthwhile, key=lambda row: -row[1].promise)

    def strike_off(self, key: str) -> None:
        self.leads.pop(key, None)
        self.tried[key] = None

    def note(self, lead: Lead, *, is_good: bool) -> None:
        shape = hazards.shape_of(lead.url)
        self.misses[shape] = 0 if is_good else self.misses[shape] + 1

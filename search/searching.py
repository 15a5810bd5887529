"""One search, as the page and the API both run it: what Kith knows at once, then the web."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from asgiref.sync import async_to_sync

from community import recommending
from community.actions import observing
from community.engines import engines_for
from community.experts import search_sites
from community.models import Member, Membership, Open, Search
from community.privacy import is_private_text
from community.recommending import RecommendedLink, RecommendedPerson
from community.tickets import Counts, Ticket
from kith import database
from pages import engines
from pages.hits import Hit
from pages.query import Filters
from profiles.finding.queries import Found, Match, find, find_strong
from profiles.interests.ranking import break_ties
from search.models import SiteRule
from search.query import Asked
from search.sites import SiteRules


@dataclass(frozen=True)
class Result:
    """A hit as one member is shown it."""

    hit: Hit
    token: str
    remark: str = ""  # Why it stands where it does
    visited_at: datetime | None = None
    recommended: RecommendedLink | None = None
    finders: Sequence[str] = ()  # As the page names them


@dataclass
class Searching:
    member: Member
    membership: Membership | None
    asked: Asked
    search: Search | None = None  # Set by `record`, unless the search is private
    rules: SiteRules = field(init=False)

    def __post_init__(self) -> None:
        self.rules = SiteRules(self.member, self.membership)

    def recommend(
        self, limit: int = 10, *, promoted_only: bool = False
    ) -> tuple[list[RecommendedLink], list[RecommendedPerson]]:
        words = self.asked.filters.words
        if not (self.membership and words):
            return [], []
        found = recommending.recommend(
            self.membership, words, limit=limit, promoted_only=promoted_only
        )
        links = [item for item in found.links if self._allows(item.link.hit)]
        return self._with_phrases(links), found.people

    def find_mine(self, limit: int, offset: int = 0) -> Found:
        return find(
            self.member, self.asked.text, limit=limit, offset=offset, since=self.asked.web.start
        )

    def correction(self) -> str | None:
        """The query with its typos mended, going by the member's own pages."""
        return self.find_mine(1).correction

    def opened_before(self) -> list[Result]:
        return self.from_history(
            find_strong(self.member, self.asked.text, since=self.asked.web.start)
        )

    def from_sites(self, limit: int) -> tuple[list[Result], list[Result]]:
        """The strong matches in the community's own sites, and the others."""
        if not self.membership:
            return [], []
        matches = search_sites(self.membership.community, self.asked.text, limit=limit)
        strong: list[Result] = []
        weak: list[Result] = []
        for match in matches:
            if self._allows(match.hit):
                (strong if match.is_strong else weak).append(
                    Result(match.hit, self._token(match.hit))
                )
        return strong, weak

    def record(self, links: Sequence[RecommendedLink] = ()) -> None:
        """Privacy rule 6: a private search is never recorded, so nothing can be tied to it."""
        if not self.asked.is_private:
            promoted = [item for item in links if item.promoted]
            self.search = observing.record_search(
                self.member, self.membership, self.asked.text, promoted
            )

    def from_community(self, links: list[RecommendedLink]) -> list[Result]:
        return [
            Result(
                item.link.hit,
                self._token(item.link.hit),
                recommended=item,
                finders=self._named(item.by),
            )
            for item in links
        ]

    def from_history(self, matches: list[Match]) -> list[Result]:
        return [
            Result(match.hit, self._token(match.hit, Counts.PRIVATELY), visited_at=match.visited_at)
            for match in matches
            if self.rules.effect_on(match.hit.address) != SiteRule.Effect.BLOCK
        ]

    def ask_engines(self) -> AsyncGenerator[engines.Batch, None]:
        """Nothing is sent until the caller starts to iterate."""
        chosen = engines_for(self.membership.community if self.membership else None)
        database.release_connection()
        return engines.ask(
            chosen, self.asked.web, private=self.asked.is_private, asker=self.member.pk
        )

    def whole_web(self) -> tuple[list[Result], list[engines.Outcome]]:
        """For callers that would rather wait for every engine than take a stream."""
        batches = _gather(self.ask_engines())
        results = [result for batch in batches for result in self.from_web(batch)]
        return results, [outcome for batch in batches for outcome in batch.outcomes]

    def from_web(self, batch: engines.Batch) -> list[Result]:
        ranked = break_ties(self.member, batch.hits, batch.scores)
        ranked.sort(key=lambda pair: self.rules.tier(pair[0].address))
        return [
            Result(hit, self._web_token(hit, batch), self._remark(hit, interest))
            for hit, interest in ranked
            if self._allows(hit)
        ]

    def _with_phrases(self, links: list[RecommendedLink]) -> list[RecommendedLink]:
        """A community keeps no page's text, so a phrase must be in the words that found a link."""
        if not self.asked.filters.phrases:
            return links
        wordings = {item.link.pk: {item.link.title, item.link.snippet} for item in links}
        opens = Open.objects.filter(link__in=wordings)
        for link_id, text, note in opens.values_list("link", "search__text", "note").distinct():
            wordings[link_id] |= {text or "", note}
        phrases = Filters(phrases=self.asked.filters.phrases)
        return [
            item
            for item in links
            if any(phrases.allows(item.link.address, text) for text in wordings[item.link.pk])
        ]

    def _named(self, names: list[str]) -> list[str]:
        others = [name for name in names if name != self.member.username]
        return others if others == names else ["you", *others]

    def _allows(self, hit: Hit) -> bool:
        text = f"{hit.title} {hit.snippet}"
        is_blocked = self.rules.effect_on(hit.address) == SiteRule.Effect.BLOCK
        return not is_blocked and self.asked.filters.allows(hit.address, text, is_excerpt=True)

    def _remark(self, hit: Hit, interest: str) -> str:
        effect = self.rules.effect_on(hit.address)
        moved = {"raise": "Raised site", "lower": "Lowered site"}.get(effect)
        return moved or (f"Moved up for your interest in {interest}" if interest else "")

    def _web_token(self, hit: Hit, batch: engines.Batch) -> str:
        """Where an engine's terms forbid storing its text, only the address is kept."""
        if hit.address.key not in batch.unstorable:
            return self._token(hit)
        if is_private_text(self.member, hit.title):  # Checked now, while the title is known.
            return Ticket(Hit.clean(hit.url), Counts.NOTHING).sign(self.member)
        return self._token(Hit.clean(hit.url))

    def _token(self, hit: Hit, counts: Counts = Counts.FOR_THE_COMMUNITY) -> str:
        if self.search is None:
            return Ticket(hit, Counts.NOTHING).sign(self.member)
        return Ticket(hit, counts, self.search.pk).sign(self.member)


@async_to_sync
async def _gather(batches: AsyncIterator[engines.Batch]) -> list[engines.Batch]:
    return [batch async for batch in batches]


def not_yet_shown(results: list[Result], shown: set[str]) -> list[Result]:
    """The results whose pages are not among the keys in `shown`, to which they are added."""
    fresh = [result for result in results if result.hit.address.key not in shown]
    shown.update(result.hit.address.key for result in fresh)
    return fresh

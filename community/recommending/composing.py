"""One search's recommendations. The index proposes, and the database decides what is shown."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from community.models import Link, Membership, Open
from community.recommending.index import remembering
from community.recommending.reasons import link_reason, person_reason
from community.recommending.results import Recommendations, RecommendedLink, RecommendedPerson
from community.recommending.theory import StoredTheory
from community.sics.links import Composer, RankedLink
from community.sics.matching import query_terms
from community.sics.meaning import read_query
from community.sics.memory import in_days
from community.sics.peers import Peers
from community.sics.people import Matchmaker, RankedPerson
from community.sics.pool import Pool, Request
from community.sics.wordings import root_of
from kith import live
from pages.model import sentence_model
from pages.text.terms import terms

MAX_PEOPLE = 10
LATEST_OPENS = 5


def recommend(membership: Membership, text: str, *, limit: int = 10) -> Recommendations:
    """Links and people for a query, best first. Nothing is stored, so it may be private."""
    if not query_terms(text):
        return Recommendations()
    with considering(membership, text, limit) as (composer, matchmaker):
        links, people = composer.rank(), matchmaker.rank(min(limit, MAX_PEOPLE))
    return Recommendations(
        _visible_links(membership.community_id, links, text),
        _visible_people(membership.community_id, people, text),
    )


@contextmanager
def considering(
    membership: Membership, text: str, limit: int
) -> Iterator[tuple[Composer, Matchmaker]]:
    """The candidates for a query with their features, before they are weighed."""
    model = sentence_model()
    reading = read_query(model, text) if model else None
    request = Request(membership.pk, text, reading, in_days(timezone.now()))
    theory = StoredTheory(membership.community_id)
    expertise = theory.expertise()
    with remembering(membership.community_id) as memory:
        memory.members.enter([membership.pk, *expertise])  # Some have not searched yet.
        pool, peers = Pool(memory, request), Peers(memory, membership.pk, request.now)
        yield Composer(pool, peers, theory, limit), Matchmaker(pool, peers, theory, expertise)


def may_match(text: str, link_id: int) -> bool:
    """Whether a link that was just opened has a word in common with the query. One quick read."""
    known = _known_roots(link_id)
    return any(root_of(term) in known for term in query_terms(text))


@live.shared_by_watches
def _known_roots(link_id: int) -> set[str]:
    latest = Open.objects.filter(link=link_id).order_by("-pk")[:LATEST_OPENS]
    rows = latest.values_list("link__title", "search__text", "note")
    return {root_of(term) for row in rows for text in row if text for term in terms(text)}


def _visible_links(community_id: int, ranked: list[RankedLink], text: str) -> list[RecommendedLink]:
    if not ranked:
        return []
    links = Link.objects.recommendable().in_bulk([item.link_id for item in ranked])
    opens = Open.objects.named().filter(pk__in=[pk for item in ranked for pk in item.named_opens])
    rows = opens.values_list("pk", "membership", "membership__member__username")
    openers = {pk: (membership_id, name) for pk, membership_id, name in rows}
    notes = _latest_notes([item.link_id for item in ranked if item.shared])
    visible = []
    for item in ranked:
        link = links.get(item.link_id)
        if link and link.community_id == community_id:
            names = dict(openers[pk] for pk in item.named_opens if pk in openers)
            reason = link_reason(item, text)
            visible.append(
                RecommendedLink(
                    link,
                    item.promoted,
                    reason,
                    by=list(names.values()),
                    provider_ids=list(names),
                    note=notes.get(link.pk, ""),
                )
            )
    return visible


def _latest_notes(link_ids: list[int]) -> dict[int, str]:
    if not link_ids:
        return {}
    shares = Open.objects.filter(link__in=link_ids, is_share=True).exclude(note="")
    return dict(shares.order_by("at").values_list("link", "note"))


def _visible_people(
    community_id: int, ranked: list[RankedPerson], text: str
) -> list[RecommendedPerson]:
    if not ranked:
        return []
    ids = {pk for item in ranked for pk in (item.member_id, item.referrer_id) if pk}
    named = Membership.objects.named().filter(community=community_id).select_related("member")
    people = named.in_bulk(ids)
    return [
        RecommendedPerson(
            people[item.member_id],
            item.promoted,
            person_reason(
                item, text, people[item.referrer_id].name if item.referrer_id in people else None
            ),
        )
        for item in ranked
        if item.member_id in people
    ]

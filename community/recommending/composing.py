"""One search's recommendations."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from community.models import Membership
from community.recommending.index import remembering
from community.recommending.results import Recommendations
from community.recommending.showing import visible_links, visible_people
from community.recommending.theory import StoredTheory
from community.sics.links import Composer
from community.sics.matching import query_terms
from community.sics.meaning import read_query
from community.sics.memory import in_days
from community.sics.peers import Peers
from community.sics.people import Matchmaker
from community.sics.pool import Pool, Request
from pages.model import sentence_model

MAX_PEOPLE = 10


def recommend(
    membership: Membership, text: str, *, limit: int = 10, promoted_only: bool = False
) -> Recommendations:
    """Links and people for a query, best first. Nothing is stored, so it may be private."""
    if not query_terms(text):
        return Recommendations()
    with considering(membership, text, limit) as (composer, matchmaker):
        links = composer.rank(promoted_only=promoted_only)
        people = matchmaker.rank(min(limit, MAX_PEOPLE), promoted_only=promoted_only)
    return Recommendations(
        visible_links(membership.community_id, links, text),
        visible_people(membership.community_id, people, text),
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

"""Whether an open results page should look again, now that a colleague has opened a link."""

from typing import Any

from django.db.models import QuerySet

from community.models import Community, Membership, Open
from community.recommending.theory import StoredTheory
from community.sics.matching import query_terms
from community.sics.meaning import closeness, read_query
from community.sics.pool import may_be_promoted
from community.sics.wordings import root_of
from kith import live
from kith.live.events import Ids
from kith.prepared import Prepared
from pages.model import sentence_model
from pages.text.terms import terms

LATEST_OPENS = 5


def embedded_topic(community_id: int) -> str:
    """Where the worker tells of links that were just opened, and can now match by meaning."""
    return f"{Community(pk=community_id).topic}.embedded"


class Lookout:
    """Made once for a page. It then takes microseconds an event, and all pages share one read."""

    def __init__(self, membership: Membership, text: str) -> None:
        community_id = membership.community_id
        self.topics = [Community(pk=community_id).topic, embedded_topic(community_id)]
        self._roots = set(map(root_of, query_terms(text)))
        model = sentence_model()
        self._reading = read_query(model, text) if model and self._roots else None

    def notices(self, event: Ids) -> bool:
        """Whether the event's link might be promoted for the query. `recommend` has the say."""
        if "embedded" not in event:
            return not self._roots.isdisjoint(_roots_of(event["link"]))
        if self._reading and (packed := _vectors_of(event["link"])):
            _, [closest] = closeness(self._reading.vector, [packed])
            return may_be_promoted(self._reading, closest)
        return False


@live.shared_by_watches
def _roots_of(link_id: int) -> set[str]:
    rows = _latest_texts(link_id)
    return {root_of(term) for row in rows for text in row if text for term in terms(text)}


@Prepared
def _latest_texts(link_id: int) -> QuerySet[Open, Any]:
    latest = Open.objects.filter(link=link_id).order_by("-pk")[:LATEST_OPENS]
    return latest.values_list("link__title", "search__text", "note")


@live.shared_by_watches
def _vectors_of(link_id: int) -> bytes:
    return StoredTheory.vectors([link_id]).get(link_id, b"")

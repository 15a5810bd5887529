"""Privacy rule 7: the index only proposes. The database decides which links and names are shown."""

from typing import Any

from django.db.models import QuerySet

from community.models import Link, Membership, Open
from community.recommending.reasons import link_reason, person_reason
from community.recommending.results import RecommendedLink, RecommendedPerson
from community.sics.links import RankedLink
from community.sics.people import RankedPerson
from kith.prepared import Prepared


def visible_links(community_id: int, ranked: list[RankedLink], text: str) -> list[RecommendedLink]:
    if not ranked:
        return []
    found = _links([item.link_id for item in ranked])
    links = {link.pk: link for link in found if link.community_id == community_id}
    named = _openers([pk for item in ranked for pk in item.named_opens])
    openers = {pk: (membership_id, name) for pk, membership_id, name in named}
    shared = [item.link_id for item in ranked if item.shared]
    notes = dict(_notes(shared)) if shared else {}
    visible = []
    for item in ranked:
        if link := links.get(item.link_id):
            names = dict(openers[pk] for pk in item.named_opens if pk in openers)
            visible.append(
                RecommendedLink(
                    link,
                    item.promoted,
                    link_reason(item, text),
                    by=list(names.values()),
                    provider_ids=list(names),
                    note=notes.get(link.pk, ""),
                )
            )
    return visible


def visible_people(
    community_id: int, ranked: list[RankedPerson], text: str
) -> list[RecommendedPerson]:
    if not ranked:
        return []
    ids = [pk for item in ranked for pk in (item.member_id, item.referrer_id) if pk]
    people = {person.pk: person for person in _people(ids) if person.community_id == community_id}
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


@Prepared
def _links(ids: list[int]) -> QuerySet[Link]:
    return Link.objects.recommendable().filter(pk__in=ids)


@Prepared
def _openers(open_ids: list[int]) -> QuerySet[Open, Any]:
    opens = Open.objects.named().filter(pk__in=open_ids)
    return opens.values_list("pk", "membership", "membership__member__username")


@Prepared
def _notes(link_ids: list[int]) -> QuerySet[Open, Any]:
    """The latest last."""
    shares = Open.objects.filter(link__in=link_ids, is_share=True).exclude(note="")
    return shares.order_by("at").values_list("link", "note")


@Prepared
def _people(ids: list[int]) -> QuerySet[Membership]:
    named = Membership.objects.named().filter(pk__in=ids).select_related("member")
    return named.only("community", "member__username", "member__is_active")

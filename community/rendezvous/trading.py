"""A scout's visit to the rendezvous. It leaves links, and nothing of its probe."""

from collections.abc import Collection, Sequence

from django.db import transaction

from community.experts.probes import Offer, Probe, most_alike
from community.models import Community, Membership
from community.models.rendezvous import Trade
from community.rendezvous.hosts import Gathering, tradable, visible_trades
from kith import jobs
from kith.database import lock
from pages.clustering.vectors import Vector
from pages.hits import Hit

MAX_FINDS = 200
MAX_TRADES = 5000  # For each community. The oldest make room.


def trade(
    membership: Membership,
    probe: Probe,
    finds: Sequence[Hit],
    *,
    limit: int,
    skip_keys: Collection[str] = (),
) -> list[Offer]:
    """Leave those of `finds` that the member already contributes, and take what is like the probe.

    Only the finds' addresses are used: their titles and text may be from a private history.
    """
    keys = [hit.address.key for hit in finds]
    if not Membership.objects.current().filter(pk=membership.pk).exists():
        return []
    _leave(membership, keys[:MAX_FINDS])
    own = membership.opens.filter(link__trade__isnull=False).values_list("link__key", flat=True)
    return offers(membership.community, probe, limit=limit, skip_keys={*skip_keys, *keys, *own})


def offers(
    community: Community,
    probe: Probe,
    *,
    limit: int,
    skip_keys: Collection[str] = (),
    among: Collection[int] | None = None,
) -> list[Offer]:
    """What the hosts that resemble the probe hold, best first. `among` narrows the trades."""
    trades = visible_trades(community.pk)
    gathering = Gathering(trades if among is None else trades.filter(pk__in=among))
    hosts = list(gathering.centroids)
    alike = probe.likeness(gathering.corpus, list(gathering.centroids.values()))
    held = [
        (item, float(alike[place]))
        for place in most_alike(alike)
        for item in gathering.holdings[hosts[place]]
        if item.key not in skip_keys
    ]
    likeness = probe.likeness(gathering.corpus, [item.vector for item, _ in held])
    similarities = {held[n][0].trade_id: held[n][1] for n in most_alike(likeness, limit)}
    rows = trades.select_related("link").in_bulk(similarities)
    return [
        Offer(rows[pk].link.hit, rows[pk].text, community.name, similarity)
        for pk, similarity in similarities.items()
        if pk in rows
    ]


def still_offered(community_id: int, keys: Collection[str]) -> set[str]:
    """Which of these address keys the rendezvous would hand out now."""
    trades = visible_trades(community_id).filter(link__key__in=keys)
    return set(trades.values_list("link__key", flat=True))


@transaction.atomic
def _leave(membership: Membership, keys: list[str]) -> None:
    community_id = membership.community_id
    lock(Community, community_id)
    trades = Trade.objects.filter(community=community_id)
    # Those that are out of sight make way, so that someone else can trade their links.
    still_good = visible_trades(community_id).filter(link__key__in=keys)
    trades.filter(link__key__in=keys).exclude(pk__in=still_good).delete()
    opens = tradable(membership.opens.filter(link__key__in=keys, link__trade=None))
    warrants = {opened.link: opened for opened in opens.select_related("link").order_by("pk")}
    if not warrants:
        return
    Trade.objects.bulk_create(
        Trade(
            community_id=community_id,
            link=link,
            warrant=warrant,
            host=warrant.pk,  # A host of its own, until the worker has placed it
            text=link.snippet,
            vector=bytes(Vector.of_page(link.title, link.snippet)),
        )
        for link, warrant in warrants.items()
    )
    trades.filter(pk__in=trades.order_by("-pk").values("pk")[MAX_TRADES:]).delete()
    jobs.enqueue("community.rendezvous.tasks.welcome", bulk=True, community_id=community_id)

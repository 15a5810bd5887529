import contextlib
import time
from datetime import timedelta

from django.db import transaction

from community.experts.probes import OFFERED_CHARACTERS
from community.models.rendezvous import Trade
from community.models.sites import Site, SitePage
from community.rendezvous.hosts import Gathering, visible_trades
from kith.jobs import PostponedError, job
from pages.clustering.vectors import Vector
from pages.crawling.reading import crawl
from pages.fetching import FetchError, HostBusyError

TURN_SECONDS = 5
TRADES_PER_TURN = 200


@job()
def welcome(community_id: int) -> None:
    """Read the newly traded links, and find each one a host."""
    trades = visible_trades(community_id)
    unread = trades.filter(is_read=False)
    deadline = time.monotonic() + TURN_SECONDS
    for trade in unread.select_related("link").order_by("pk")[:TRADES_PER_TURN]:
        if time.monotonic() < deadline:
            with contextlib.suppress(HostBusyError):
                _read(trade)
    if unread.exists():
        raise PostponedError(timedelta(seconds=1))
    _place(community_id)


def _read(trade: Trade) -> None:
    """As the community's sites or any visitor can see it, never as a member's browser did."""
    link = trade.link
    sites = Site.objects.kept().filter(community=trade.community_id)
    indexed = SitePage.objects.filter(site__in=sites, key=link.key)
    text = indexed.values_list("text", flat=True).first()
    if text is None:
        try:
            text = crawl(link.address).document.text
        except FetchError:
            text = ""
    text = text[:OFFERED_CHARACTERS] or link.snippet
    vector = bytes(Vector.of_page(link.title, text))
    Trade.objects.filter(pk=trade.pk).update(text=text, vector=vector, is_read=True)


def _place(community_id: int) -> None:
    trades = visible_trades(community_id).filter(is_read=True)
    before = dict(trades.values_list("pk", "host"))
    newcomers = dict(trades.filter(is_placed=False).order_by("pk").values_list("pk", "host"))
    gathering = Gathering(trades)
    gathering.place(newcomers.values())
    gathering.merge_twins()
    with transaction.atomic():
        for host, holdings in gathering.holdings.items():
            if moved := [held.trade_id for held in holdings if before.get(held.trade_id) != host]:
                Trade.objects.filter(pk__in=moved).update(host=host)
        Trade.objects.filter(pk__in=newcomers).update(is_placed=True)

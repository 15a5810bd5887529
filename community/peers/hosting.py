"""Receiving other servers' scouts. What may leave this server is decided here."""

import secrets
from dataclasses import replace

from django.conf import settings

from community import rendezvous
from community.actions.credentials import digest_of
from community.engines import engines_for
from community.experts import Offer, Probe, consult
from community.models import Community
from community.models.peers import Guest
from community.models.sites import SealedServer
from community.peers import protocol
from pages.addresses import parse_address
from pages.crawling.scope import server_of


def issue_token(guest: Guest) -> str:
    """Save the guest with a new token. Only its digest is kept, so show it now."""
    token = f"kith_peer_{secrets.token_urlsafe(32)}"
    guest.digest = digest_of(token)
    guest.save()
    return token


def guest_with_token(token: str) -> Guest | None:
    return Guest.objects.select_related("community").filter(digest=digest_of(token)).first()


def receive(guest: Guest, kind: protocol.Kind, visit: protocol.Visit) -> protocol.Reply:
    """Sealed pages are left out before anything is scored, so not even a similarity tells."""
    community, probe = guest.community, Probe(visit.terms)
    sealed = _sealed_servers(community)
    offers: list[Offer] = []
    if kind == "experts" and guest.may_consult_sites:
        # A site with a problem may have just been put behind a sign-in.
        sound = community.sites.filter(problem="")
        unsealed = [site.pk for site in sound if site.scope.server not in sealed]
        offers = consult(community, probe, limit=visit.limit, sites=sound.filter(pk__in=unsealed))
    elif kind == "rendezvous" and guest.may_visit_rendezvous:
        traded = dict(community.trades.values_list("pk", "link__url"))
        unsealed = [
            pk
            for pk, url in traded.items()
            if url and not (sealed and server_of(parse_address(url)) in sealed)
        ]
        offers = rendezvous.offers(community, probe, limit=visit.limit, among=unsealed)
        if settings.FETCH_NETWORKS and not guest.may_consult_sites:
            # A traded page may have been read on the private network, which this guest may not see.
            offers = [
                replace(offer, text=f"{offer.hit.title} {offer.hit.snippet}") for offer in offers
            ]
    return protocol.Reply(offers=[_offered(offer) for offer in offers])


def _sealed_servers(community: Community) -> set[str]:
    """Those that Kith reads with a site's token, or searches with a key, as a private forum."""
    adapters = [engine.adapter for engine in engines_for(community)]
    keyed = {server_of(parse_address(item.url)) for item in adapters if item.url and item.key}
    return keyed.union(SealedServer.objects.values_list("name", flat=True))


def _offered(offer: Offer) -> protocol.Offered:
    return protocol.Offered(
        url=offer.hit.url,
        title=offer.hit.title,
        snippet=offer.hit.snippet,
        text=offer.text,
        similarity=round(offer.similarity, 3),
    )

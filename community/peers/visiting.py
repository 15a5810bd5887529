"""Visiting other servers. Whatever one of them does, it costs only its own results."""

import asyncio
import contextlib
import heapq
from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import chain, zip_longest

import aiohttp
import pydantic
from aiohttp.http import HttpProcessingError
from asgiref.sync import async_to_sync
from django.db.models import Q
from django.utils import timezone

from community.experts.probes import OFFERED_CHARACTERS, Offer, Probe
from community.models import Community
from community.models.peers import Peer
from community.peers import protocol
from pages.addresses import BadAddressError
from pages.crawling.traps import is_off_bounds
from pages.hits import Hit
from pages.text.plain import one_line
from pages.web import read_up_to, user_agent

DEADLINE_SECONDS = 8
REST_AFTER_FAILURE = timedelta(minutes=5)

_REFUSALS = {
    401: "It does not know the token. Ask its administrator for a new one.",
    404: "There is no Kith at that address.",
    429: "It has had too many visits.",
}


class PeerError(Exception):
    """The message is Kith's own, never the peer's."""


def visit(
    community: Community,
    probe: Probe,
    kind: protocol.Kind,
    *,
    limit: int,
    skip_keys: Collection[str] = (),
) -> list[Offer]:
    """Offers from each paired server in turn. Privacy rule 10 is for the caller to check.

    `skip_keys` would give a history away, so it is applied here and not sent.
    """
    rested = Q(problem="") | Q(asked_at__lt=timezone.now() - REST_AFTER_FAILURE)
    peers = list(community.peers.filter(rested).order_by("pk"))
    if not peers:
        return []
    removed = community.links.filter(is_removed=True).values_list("key", flat=True)
    unwanted = {*skip_keys, *removed}
    answers = [
        [offer for offer in offers if offer.hit.address.key not in unwanted]
        for offers in ask(peers, probe, kind)
    ]
    # In turns and not by similarity, which a peer could exaggerate to crowd the others out.
    by_key: dict[str, Offer] = {}
    for offer in filter(None, chain.from_iterable(zip_longest(*answers))):
        by_key.setdefault(offer.hit.address.key, offer)
    return list(by_key.values())[:limit]


def ask(peers: Sequence[Peer], probe: Probe, kind: protocol.Kind) -> list[list[Offer]]:
    """Each peer's offers. What went wrong with one is kept in its `problem`."""
    message = _message(probe).model_dump()

    async def ask_one(session: aiohttp.ClientSession, peer: Peer) -> list[Offer]:
        peer.asked_at, peer.problem = timezone.now(), ""
        try:
            return _offers(peer, await _post(session, peer, kind, message))
        except PeerError as error:
            peer.problem = str(error)
            return []

    async def ask_all() -> list[list[Offer]]:
        async with aiohttp.ClientSession(
            headers={"User-Agent": user_agent()}, cookie_jar=aiohttp.DummyCookieJar()
        ) as session:
            return await asyncio.gather(*(ask_one(session, peer) for peer in peers))

    answers = async_to_sync(ask_all)()
    Peer.objects.bulk_update(peers, ["asked_at", "problem"])
    return answers


def _message(probe: Probe) -> protocol.Visit:
    usable = [
        (weight, term)
        for term, weight in probe.weights.items()
        if weight > 0 and 0 < len(term) <= protocol.MAX_TERM_LENGTH
    ]
    strongest = heapq.nlargest(protocol.MAX_TERMS, usable)
    terms = {term: round(weight / strongest[0][0], 2) for weight, term in strongest}
    return protocol.Visit(terms=terms, limit=protocol.MAX_OFFERS)


async def _post(session: aiohttp.ClientSession, peer: Peer, kind: str, message: object) -> bytes:
    try:
        async with (
            asyncio.timeout(DEADLINE_SECONDS),
            session.post(
                f"{peer.url}{protocol.PATH}/{kind}",
                json=message,
                headers={"Authorization": f"Bearer {peer.token}"},
                allow_redirects=False,  # The token and the words go nowhere else.
            ) as response,
        ):
            if response.status != 200:
                otherwise = f"It answered with status {response.status}."
                raise PeerError(_REFUSALS.get(response.status, otherwise))
            return await read_up_to(response, protocol.MAX_REPLY_BYTES)
    except TimeoutError:
        raise PeerError("It took too long to answer.") from None
    except aiohttp.ClientConnectorCertificateError:
        raise PeerError("Its certificate is not trusted on this server.") from None
    except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError):
        raise PeerError("It could not be reached.") from None


def _offers(peer: Peer, body: bytes) -> list[Offer]:
    if len(body) > protocol.MAX_REPLY_BYTES:
        raise PeerError("Its answer was too large.")
    try:
        reply = protocol.Reply.model_validate_json(body)
    except pydantic.ValidationError:
        raise PeerError("Its answer does not follow the protocol.") from None
    offers = []
    for offered in reply.offers:
        with contextlib.suppress(BadAddressError):
            hit = Hit.clean(offered.url, offered.title, offered.snippet)
            if not is_off_bounds(hit.address):
                text = one_line(offered.text, OFFERED_CHARACTERS)
                offers.append(Offer(hit, text, peer.name, offered.similarity))
    return offers

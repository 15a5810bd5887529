"""The scouts that fetch pages themselves: along links, and from an engine's results."""

from collections.abc import Sequence
from datetime import timedelta

from community.engines import search_if_spare
from kith.jobs import PostponedError
from pages.addresses import Address, parse_address
from pages.crawling.reading import Crawled, crawl
from pages.crawling.traps import is_worth_following
from pages.engines import Query
from pages.fetching import FetchError, HostBusyError
from pages.hits import Hit
from pages.text.extraction import Anchor, Document
from profiles.agents.frontier import Lead
from profiles.agents.scouting import CONSTANTS, Kind, query_for
from profiles.interests.queries import pages_in
from profiles.models import Page
from profiles.scouting import outside
from profiles.scouting.trips import Trip

FETCHES_PER_JOB = 5  # Then it delivers, and lets other jobs have the thread.
_UNTIL_ENGINES_ARE_FREE = timedelta(minutes=2)


def follow_links(trip: Trip) -> None:
    if not trip.scout.fetches:
        # A page that is its title alone could not be fetched, or was not to be.
        seeds = pages_in(trip.interest).exclude(reading=Page.Reading.TITLE_ONLY)
        trip.frontier.set_out_from(seeds.values_list("key", "url", "pk")[: CONSTANTS.seeds])

    _walk(trip, CONSTANTS.link_fetches)


def ask_an_engine(trip: Trip) -> None:
    if not trip.scout.fetches:
        if not (words := outside.words_to_send(trip.interest)):
            return
        membership = trip.member.membership
        query = query_for(words, trip.scout.trips - 1)
        hits = search_if_spare(membership.community if membership else None, Query(query))
        if hits is None:
            raise PostponedError(_UNTIL_ENGINES_ARE_FREE)
        trip.scout.fetches = 1
        trip.frontier.leads.clear()
        for rank, link in enumerate(_worthwhile(trip, [Anchor(hit.address, "") for hit in hits])):
            trip.frontier.add(link.address.key, Lead(link.address.url, -rank, 1, query=query))
    _walk(trip, CONSTANTS.engine_fetches)


def _walk(trip: Trip, limit: int) -> None:
    """Read the best leads until the trip has made `limit` fetches.

    It waits for the best lead's host, rather than spend a fetch on a worse lead.
    """
    wait = timedelta()
    try:
        for _ in range(FETCHES_PER_JOB):
            if trip.scout.fetches < limit and (best := _best_lead(trip)):
                trip.check()
                _visit(trip, *best)
    except HostBusyError as busy:
        wait = timedelta(seconds=busy.seconds)
    trip.deliver()
    if trip.scout.fetches < limit and _best_lead(trip):
        raise PostponedError(wait)


def _best_lead(trip: Trip) -> tuple[Address, Lead] | None:
    for _, lead in trip.frontier.in_order():
        address = parse_address(lead.url)
        if _may_fetch(trip, Anchor(address, "")):  # The member may have blocked it since.
            return address, lead
    return None


def _visit(trip: Trip, address: Address, lead: Lead) -> None:
    try:
        page = crawl(address)
    except FetchError:
        page = Crawled(address, Document(), may_be_indexed=False)
    trip.scout.fetches += 1
    trip.frontier.strike_off(address.key)
    hit, text = Hit.clean(page.address.url, page.document.title), page.document.text
    is_good = not lead.depth or (
        page.may_be_indexed and trip.judge(hit, text, origin_id=lead.origin, source=lead.query)
    )
    trip.frontier.note(lead, is_good=is_good)
    if trip.scout.kind == Kind.LINKS and trip.screen.allows(hit.address, hit.title):
        links = _worthwhile(trip, page.document.links)
        trip.frontier.follow(lead, links, trip.taste.scent, is_good=is_good)


def _worthwhile(trip: Trip, links: Sequence[Anchor]) -> list[Anchor]:
    known = trip.screen.known_among([link.address.key for link in links])
    return [link for link in links if link.address.key not in known and _may_fetch(trip, link)]


def _may_fetch(trip: Trip, link: Anchor) -> bool:
    return trip.screen.allows(link.address) and is_worth_following(link.address, link.text)

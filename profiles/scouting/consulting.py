"""The scouts that ask other agents: site experts and rendezvous hosts, here and on peers."""

from collections.abc import Callable, Iterable

from django.db.models.functions import Left

from community import experts, peers, rendezvous
from community.experts import Offer, Probe
from community.models import Membership
from community.rendezvous.trading import MAX_FINDS
from pages.clustering.vectors import bucket_of
from pages.hits import MAX_TITLE_LENGTH, Hit
from pages.text.plain import one_line
from pages.text.terms import keywords
from profiles.agents.scouting import CONSTANTS, trust
from profiles.interests.queries import pages_in
from profiles.scouting import outside
from profiles.scouting.trips import Trip

_OPENING_LENGTH = 3000


def consult_site_experts(trip: Trip) -> None:
    def consult(membership: Membership, probe: Probe, skip: set[str]) -> list[Offer]:
        return experts.consult(membership.community, probe, limit=CONSTANTS.offers, skip_keys=skip)

    _make_the_rounds(trip, consult, "experts")


def go_to_rendezvous(trip: Trip) -> None:
    """The rendezvous takes only those of the pages that the member already contributes."""
    own = [Hit(page.address, page.title) for page in pages_in(trip.interest)[:MAX_FINDS]]

    def trade(membership: Membership, probe: Probe, skip: set[str]) -> list[Offer]:
        return rendezvous.trade(membership, probe, own, limit=CONSTANTS.offers, skip_keys=skip)

    _make_the_rounds(trip, trade, "rendezvous")


def _make_the_rounds(
    trip: Trip, ask: Callable[[Membership, Probe, set[str]], list[Offer]], kind: peers.Kind
) -> None:
    """Finds from this server are delivered first, so that no peer can hold them up."""
    memberships = trip.member.all_memberships
    probe = _probe(trip, _sample_terms(trip))
    skip = trip.screen.lately_known() | trip.frontier.tried.keys()
    for membership in memberships:
        _weigh(trip, ask(membership, probe, skip), membership, is_from_peer=False)
    for membership in memberships:
        if words := outside.words_to_send(trip.interest):
            shown = _probe(trip, keywords(" ".join(words)))
            offers = peers.visit(
                membership.community, shown, kind, limit=CONSTANTS.offers, skip_keys=skip
            )
            _weigh(trip, offers, membership, is_from_peer=True)


def _weigh(trip: Trip, offers: list[Offer], membership: Membership, *, is_from_peer: bool) -> None:
    for offer in offers:
        is_good = trip.judge(
            offer.hit,
            offer.text,
            source=one_line(offer.source, MAX_TITLE_LENGTH),
            trust=trust(offer.similarity),
            membership=membership,
            is_from_peer=is_from_peer,
        )
        if not is_good:  # Or it would take a place among the offers every time.
            trip.frontier.strike_off(offer.hit.address.key)
    trip.deliver()


def _sample_terms(trip: Trip) -> set[str]:
    """A centroid holds only hashes, so the terms themselves come from the interest's pages."""
    rows = pages_in(trip.interest).values_list("title", Left("content__text", _OPENING_LENGTH))
    return {
        term
        for title, text in rows[: CONSTANTS.focus_pages]
        for term in keywords(f"{title} {text or ''}")
    }


def _probe(trip: Trip, terms: Iterable[str]) -> Probe:
    weights = {term: float(trip.taste.strengths[bucket_of(term)]) for term in terms}
    strongest = sorted(filter(weights.get, weights), key=lambda term: (-weights[term], term))
    return Probe({term: weights[term] for term in strongest[: CONSTANTS.probe_terms]})

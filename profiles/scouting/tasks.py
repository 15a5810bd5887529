from contextlib import suppress
from datetime import timedelta

from kith.jobs import job
from profiles.agents.scouting import Kind
from profiles.models.scouting import Scout
from profiles.scouting import consulting, crawling, sending
from profiles.scouting.trips import RecalledError, Trip, come_home

ERRANDS = {
    Kind.LINKS: crawling.follow_links,
    Kind.ENGINE: crawling.ask_an_engine,
    Kind.SITES: consulting.consult_site_experts,
    Kind.RENDEZVOUS: consulting.go_to_rendezvous,
}


@job(every=timedelta(minutes=1))
def muster() -> None:
    sending.begin_grace_periods()
    while sending.send_due_rounds():
        pass


@job()
def travel(scout_id: int) -> None:
    """An errand that has to wait, as for a host's turn, postpones the job and is resumed."""
    scout = Scout.objects.out().select_related("interest__member").filter(pk=scout_id).first()
    if scout is None:
        return
    with suppress(RecalledError):
        ERRANDS[Kind(scout.kind)](Trip(scout))
    come_home(scout)

"""Sending scouts: on an interest's rounds, or because the member asked."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from community.models import Member
from kith import database, jobs, live
from profiles.agents import scouting
from profiles.agents.scouting import CONSTANTS, Kind
from profiles.interests.queries import profile_of
from profiles.models.interests import Interest, View
from profiles.models.scouting import Roster, Scout, Scouting
from profiles.scouting import feed, outside

ROUNDS_AT_A_TIME = 200


def begin_grace_periods() -> None:
    """A new interest is given time to take shape before it sends anyone."""
    new = Interest.objects.at_work().filter(roster=None).values_list("pk", flat=True)
    if new.exists():  # Spares the write lock.
        with transaction.atomic():
            due_at = timezone.now() + CONSTANTS.grace
            rosters = [Roster(interest_id=pk, due_at=due_at) for pk in new]
            Roster.objects.bulk_create(rosters, ignore_conflicts=True)


def send_due_rounds() -> bool:
    """Returns whether more may be due."""
    due = Interest.objects.at_work().filter(
        roster__due_at__lte=timezone.now(), member__is_active=True
    )
    # The wealthiest go first, in case the budget runs out.
    ids = list(due.order_by("-attention").values_list("pk", flat=True)[:ROUNDS_AT_A_TIME])
    for pk in ids:
        with transaction.atomic():
            if interest := due.filter(pk=pk).first():
                _send_round(interest)
    return len(ids) == ROUNDS_AT_A_TIME


@transaction.atomic
def scout_now(interest: Interest) -> None:
    """Send every kind of scout that is at home, whatever the interest's age and wealth."""
    if not Interest.objects.at_work().filter(pk=interest.pk).exists():
        raise ValidationError("Only a whole interest that is not resting or muted can scout.")
    idle = list(_scouts_at_home(interest).values())
    if idle and not _send(interest, idle, CONSTANTS.daily_trips_on_request):
        raise ValidationError(
            f"Your scouts have made their {CONSTANTS.daily_trips_on_request} trips for today. "
            "They can go again tomorrow."
        )


def _send_round(interest: Interest) -> None:
    now = timezone.now()
    wealth = interest.wealth_at(profile_of(interest.member_id).clock)
    views = View.objects.filter(member=interest.member_id)
    # Interests age by views, so those of someone who has stopped coming would never rest.
    is_around = views.filter(queued_at__gt=now - CONSTANTS.longest_absence).exists()
    if is_around and (wealth >= CONSTANTS.least_wealth or interest.is_pinned):
        idle = _scouts_at_home(interest)
        chosen = scouting.choose({kind: scout.record for kind, scout in idle.items()})
        if _send(interest, [idle[kind] for kind in chosen], CONSTANTS.daily_trips):
            return
    Roster.objects.filter(pk=interest.pk).update(due_at=now + CONSTANTS.between_tries)


def _scouts_at_home(interest: Interest) -> dict[Kind, Scout]:
    """Those that have somewhere to go. It locks the member until the transaction ends."""
    database.lock(Member, interest.member_id)
    Scouting.objects.get_or_create(pk=interest.member_id)
    kinds = [Kind.SITES, Kind.RENDEZVOUS] if interest.member.all_memberships else []
    kinds += [Kind.LINKS, Kind.ENGINE] if outside.is_allowed(interest.member_id) else [Kind.LINKS]
    scouts = {kind: interest.scouts.get_or_create(kind=kind)[0] for kind in kinds}
    return {kind: scout for kind, scout in scouts.items() if not scout.is_out}


def _send(interest: Interest, scouts: list[Scout], budget: int) -> bool:
    """As many as are within the day's budget. Returns whether any was."""
    now, member_id = timezone.now(), interest.member_id
    account = Scouting.objects.get(pk=member_id)
    spent = account.trips_that_day if account.day == now.date() else 0
    if not (leaving := scouts[: max(0, budget - spent)]):
        return False
    Scouting.objects.filter(pk=member_id).update(
        day=now.date(), trips_that_day=spent + len(leaving)
    )
    Roster.objects.update_or_create(
        interest=interest, defaults={"due_at": now + CONSTANTS.between_rounds}
    )
    for scout in leaving:
        Scout.objects.filter(pk=scout.pk).update(
            out_until=now + CONSTANTS.longest_trip, fetches=0, trips=F("trips") + 1
        )
        # One lane, so that a member's scouts take one thread, and never deliver a page twice.
        kind, lane = "profiles.scouting.tasks.travel", f"scouts {member_id}"
        jobs.enqueue(kind, lane=lane, bulk=True, scout_id=scout.pk)
    live.publish(feed.topic(member_id))
    return True

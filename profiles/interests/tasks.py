from django.db.models import QuerySet

from community.models import Member
from kith.jobs import job
from kith.prepared import Prepared
from profiles.interests import learning, queueing
from profiles.models.interests import Profile


@job()
def follow(member_id: int) -> None:
    if (profile := _profile(member_id)) and learning.follow_live_visits(profile):
        queueing.queue_turn(member_id)


@job()
def catch_up(member_id: int) -> None:
    if (profile := _profile(member_id)) and learning.work_off_backlog(profile):
        queueing.queue_bulk_turn(member_id)


@job()
def line_up_past(member_id: int) -> None:
    if profile := _profile(member_id):
        queueing.line_up_past(profile)


def _profile(member_id: int) -> Profile | None:
    profile = _stored_profile.first(member_id)
    if profile is None and Member.objects.filter(pk=member_id).exists():
        profile, _ = Profile.objects.get_or_create(pk=member_id)
    return profile


@Prepared
def _stored_profile(member_id: int) -> QuerySet[Profile]:
    return Profile.objects.filter(pk=member_id)

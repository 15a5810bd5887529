"""Pages that a member hands to Kith from their browser."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from community.models import Member
from community.privacy import is_off_limits
from pages.hits import Hit
from profiles.history.actions import Sighting, record_visit


def check_keepable(member: Member, hit: Hit) -> None:
    if is_off_limits(member, hit.address, hit.title):
        raise ValidationError(
            "Kith never keeps this page. It is a mail, banking or sign-in page or one of Kith’s "
            "own, its address holds what looks like a secret, or it is on your always-private list."
        )


def save_page(member: Member, hit: Hit) -> None:
    check_keepable(member, hit)
    record_visit(member, Sighting(hit, timezone.now()))

"""What views need to know of the member who is asking."""

from django.conf import settings
from django.http import Http404, HttpRequest

from community.models import Member, Membership
from kith import ratelimit


class MemberRequest(HttpRequest):
    """For annotations: a request that has passed sign-in, or shown an API token."""

    user: Member


def membership_or_404(member: Member, slug: str) -> Membership:
    """Privacy rule 8: to an outsider, a community does not exist."""
    for membership in member.all_memberships:
        if membership.community.slug == slug:
            return membership
    raise Http404("You are not in a community of that name.")


def moderator_or_404(member: Member, slug: str) -> Membership:
    membership = membership_or_404(member, slug)
    if not membership.is_moderator:
        raise Http404
    return membership


def spend_request(member: Member) -> None:
    ratelimit.spend("searches and API calls", member.pk, limit=settings.RATE_LIMIT)

"""What views need to know of the member who is asking."""

from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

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


def chosen_membership(member: Member, slug: str | None) -> Membership | None:
    return membership_or_404(member, slug) if slug else member.membership


def moderator_or_404(member: Member, slug: str) -> Membership:
    membership = membership_or_404(member, slug)
    if not membership.is_moderator:
        raise Http404
    return membership


def spend_request(member: Member) -> None:
    ratelimit.spend("searches and API calls", member.pk, limit=settings.RATE_LIMIT)


def redirect_back(request: HttpRequest) -> HttpResponse:
    """To the form's `next`, or else to the page that the form was on."""
    target = request.POST.get("next") or request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(target, request.get_host())
    return HttpResponseRedirect(target if is_ours else "/")


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))

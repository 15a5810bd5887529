from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from community.http import MemberRequest, page_of
from kith.forms import checked_by
from profiles.interests import actions, queries
from profiles.interests.charts import strength_charts
from profiles.interests.explaining import closest_interests
from profiles.interests.forms import NameForm
from profiles.interests.overview import overview
from profiles.models.interests import Interest, Placement

PAGES_SHOWN = 25


@require_safe
def list_interests(request: MemberRequest) -> HttpResponse:
    return render(request, "interests/list.html", overview(request.user))


@require_POST
def switch_tie_breaking(request: MemberRequest) -> HttpResponse:
    actions.set_tie_breaking(request.user, on=_is_on(request))
    return redirect("interests:list")


@require_safe
def detail(request: MemberRequest, pk: int) -> HttpResponse:
    profile = queries.profile_of(request.user.pk)
    heads = queries.hierarchy(profile)
    node = queries.find(heads, pk)
    if node is None:
        raise Http404("This interest has been merged into another, or forgotten.")
    charts = strength_charts(profile, [node])
    context = {
        "node": node,
        "interest": node.interest,
        "ancestors": [each for head in heads for each in head.family if node in each.family[1:]],
        "others": [head.interest for head in heads if head is not node],
        "charts": charts,
        "points": charts.points.get(pk),
        "page": page_of(request, queries.listing_of(node.interest), PAGES_SHOWN),
    }
    return render(request, "interests/detail.html", context)


@require_POST
def rename(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    actions.rename(interest, checked_by(NameForm, request.POST)["name"])
    return redirect(interest)


@require_POST
def pin(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    actions.pin(interest, on=_is_on(request))
    return redirect(interest)


@require_POST
def mute(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    actions.mute(interest, on=_is_on(request))
    return redirect(interest)


@require_POST
def merge(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    into = _target(request)
    if into is None:
        raise ValidationError("Choose an interest to merge it into.")
    actions.merge(interest, into)
    messages.success(request, "The two interests are now one, and will stay so.")
    return redirect(into)


@require_POST
def forget(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    with_pages = "with_pages" in request.POST
    actions.forget_interest(interest, with_pages=with_pages)
    fate = "have been deleted from" if with_pages else "are still in"
    messages.success(request, f"The interest is forgotten. Its pages {fate} your history.")
    return redirect("interests:list")


@require_safe
def explain_page(request: MemberRequest, page_id: int) -> HttpResponse:
    placement = _placement(request, page_id)
    heads = queries.hierarchy(queries.profile_of(request.user.pk))
    context = {"placement": placement, "matches": closest_interests(placement), "heads": heads}
    return render(request, "interests/page.html", context)


@require_POST
def move_page(request: MemberRequest, page_id: int) -> HttpResponse:
    placement = _placement(request, page_id)
    actions.move_page(placement, _target(request))
    return redirect("interests:page", page_id)


def _placement(request: MemberRequest, page_id: int) -> Placement:
    # Through the page: a number that is too large overflows in a lookup by foreign key.
    page = get_object_or_404(request.user.pages, pk=page_id)
    return get_object_or_404(request.user.placements, page=page)


def _target(request: MemberRequest) -> Interest | None:
    errors = {"invalid_choice": "That interest no longer exists."}
    field = forms.ModelChoiceField(
        request.user.interests.all(), required=False, error_messages=errors
    )
    target: Interest | None = field.clean(request.POST.get("to"))
    return target


def _is_on(request: MemberRequest) -> bool:
    return request.POST.get("on") == "true"

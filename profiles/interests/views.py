from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from community.http import MemberRequest, page_of
from profiles.interests import actions, queries
from profiles.interests.charts import strength_charts
from profiles.interests.explaining import closest_interests
from profiles.interests.forms import NameForm, TargetForm
from profiles.interests.overview import overview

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
    nodes = {node.interest.pk: node for head in heads for node in head.family}
    if pk not in nodes:
        raise Http404("This interest has been merged into another, or forgotten.")
    node = nodes[pk]
    charts = strength_charts(profile, [node])
    placements = queries.placements_in(node.interest).select_related("page").defer("vector")
    context = {
        "node": node,
        "interest": node.interest,
        "ancestors": [each for each in nodes.values() if node in each.family[1:]],
        "others": [head.interest for head in heads if head is not node],
        "charts": charts,
        "points": charts.points.get(pk),
        "page": page_of(request, placements.order_by("-attention", "pk"), PAGES_SHOWN),
    }
    return render(request, "interests/detail.html", context)


@require_POST
def rename(request: MemberRequest, pk: int) -> HttpResponse:
    interest = get_object_or_404(request.user.interests, pk=pk)
    actions.rename(interest, _cleaned(NameForm(request.POST))["name"])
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
    into = _cleaned(TargetForm(request.POST, request.user.interests.all(), required=True))["to"]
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
    placement = get_object_or_404(request.user.placements, pk=page_id)
    heads = queries.hierarchy(queries.profile_of(request.user.pk))
    context = {"placement": placement, "matches": closest_interests(placement), "heads": heads}
    return render(request, "interests/page.html", context)


@require_POST
def move_page(request: MemberRequest, page_id: int) -> HttpResponse:
    placement = get_object_or_404(request.user.placements, pk=page_id)
    to = _cleaned(TargetForm(request.POST, request.user.interests.all(), required=False))["to"]
    actions.move_page(placement, to)
    return redirect("interests:page", page_id)


def _is_on(request: MemberRequest) -> bool:
    return request.POST.get("on") == "true"


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.cleaned_data

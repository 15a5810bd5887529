"""The community's page, and what members and moderators do with links."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from community import overview
from community.actions import moderating, opening, sharing
from community.forms import PinForm, ShareForm
from community.http import MemberRequest, membership_or_404, moderator_or_404, redirect_back
from community.models import Pin
from community.tickets import Ticket
from kith.forms import refusals_shown_in

VERDICTS = {"useful": True, "not useful": False}


@require_GET
@never_cache
def open_result(request: MemberRequest) -> HttpResponse:
    ticket = Ticket.unsign(request.user, request.GET.get("t", ""))
    opening.open_result(request.user, ticket)
    return HttpResponseRedirect(ticket.hit.url)


def home(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    context = {"membership": membership, **overview.front_page(membership.community)}
    return render(request, "community/home.html", context)


def share(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    form = ShareForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        with refusals_shown_in(form):
            sharing.share_link(membership, form.cleaned_data["hit"], form.cleaned_data["note"])
            messages.success(request, f"Shared with {membership.community}.")
            return redirect(membership.community)
    return render(request, "community/share.html", {"form": form, "membership": membership})


@require_POST
def judge(request: MemberRequest, search: int, key: str) -> HttpResponse:
    # By its key: a link's id would tell when it was first opened.
    shown = get_object_or_404(request.user.searches, pk=search).recommendations
    recommendation = get_object_or_404(shown, link__key=key)
    useful = VERDICTS.get(request.POST.get("verdict", ""))
    sharing.judge(recommendation, useful=useful)
    if useful is not None:
        messages.success(request, f"Marked “{recommendation.link}” as {request.POST['verdict']}.")
    return redirect_back(request)


def moderation(request: MemberRequest, slug: str) -> HttpResponse:
    membership = moderator_or_404(request.user, slug)
    form = PinForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        with refusals_shown_in(form):
            moderating.pin(membership, form.cleaned_data["hit"], form.cleaned_data["words"])
            return redirect("community:moderation", slug)
    context = {
        "form": form,
        "membership": membership,
        "pins": overview.pins_on(membership.community.links.all()),
        "removed": overview.removed_links(membership.community),
    }
    return render(request, "community/moderation.html", context)


@require_POST
def unpin(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    community = moderator_or_404(request.user, slug).community
    moderating.unpin(get_object_or_404(Pin, link__community=community, pk=pk))
    return redirect_back(request)


@require_POST
def remove(request: MemberRequest, slug: str, key: str) -> HttpResponse:
    community = moderator_or_404(request.user, slug).community
    moderating.set_removed(community, key, removed=True)
    messages.success(request, "That link will not be recommended again.")
    return redirect_back(request)


@require_POST
def restore(request: MemberRequest, slug: str, key: str) -> HttpResponse:
    community = moderator_or_404(request.user, slug).community
    moderating.set_removed(community, key, removed=False)
    return redirect_back(request)

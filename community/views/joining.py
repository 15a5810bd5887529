from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from community.actions import joining
from community.forms import FoundingForm, LeaveForm, NewFounderForm, NewMemberForm, SharingForm
from community.http import MemberRequest, membership_or_404, moderator_or_404
from community.models import Invitation, Member, Membership
from kith import ratelimit
from kith.forms import refusals_shown_in
from kith.views import problem

ATTEMPTS_PER_INVITATION_AND_HOUR = 1000


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not joining.may_set_up(token):
        advice = "Until there is an administrator, Kith prints a fresh one each time it starts."
        return problem(request, "This link has been used or has expired", advice, status=404)

    def found(member: Member, answers: dict[str, str]) -> Membership:
        return joining.set_up(member, answers["community"], answers["sharing"])

    return _admit(request, found, (FoundingForm, NewFounderForm), "community/setup.html", {})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.valid().filter(token=token).first()
    if invitation is None:
        advice = "It has expired or been withdrawn. Ask whoever invited you for a new link."
        return problem(request, "This invitation no longer works", advice, status=404)
    if invitation.community.memberships.filter(member=request.user.pk or 0).exists():
        messages.info(request, f"You are in {invitation.community} already.")
        return redirect(invitation.community)
    if request.method == "POST":
        limit = ATTEMPTS_PER_INVITATION_AND_HOUR
        ratelimit.spend("attempts to join", invitation.pk, limit=limit, seconds=3600)

    def accept(member: Member, answers: dict[str, str]) -> Membership:
        return joining.accept_invitation(invitation, member, answers["sharing"])

    context = {"invitation": invitation}
    return _admit(request, accept, (SharingForm, NewMemberForm), "community/join.html", context)


def _admit(
    request: HttpRequest,
    action: Callable[[Member, dict[str, str]], Membership],
    form_classes: tuple[type[SharingForm], type[NewMemberForm]],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Let someone in with the account that they are signed in to, or with a new one."""
    for_member, for_newcomer = form_classes
    if not (request.user.is_authenticated or settings.PASSWORDS):
        return redirect_to_login(request.path)
    form = (for_member if request.user.is_authenticated else for_newcomer)(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            if isinstance(form, NewMemberForm):
                login(request, action(form.save(commit=False), form.cleaned_data).member)
                return redirect("search:welcome")
            return redirect(action(cast("Member", request.user), form.cleaned_data).community)
    return render(request, template, {"form": form, **context})


@require_POST
def switch(request: MemberRequest, slug: str) -> HttpResponse:
    joining.switch_to(membership_or_404(request.user, slug))
    return redirect("search:home")


def leave(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    form = LeaveForm(request.POST or None)
    if form.is_valid():
        joining.leave(membership, keep_links=form.cleaned_data["links"] == "keep")
        messages.success(request, f"You have left {membership.community}.")
        return redirect("search:home")
    return render(request, "community/leave.html", {"form": form, "membership": membership})


def invitations(request: MemberRequest, slug: str) -> HttpResponse:
    membership = moderator_or_404(request.user, slug)
    if request.method == "POST":
        joining.invite(membership.community, once="once" in request.POST)
        return redirect("community:invitations", slug)
    context = {
        "membership": membership,
        "invitations": membership.community.invitations.valid().order_by("-pk"),
    }
    return render(request, "community/invitations.html", context)


@require_POST
def withdraw_invitation(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    community = moderator_or_404(request.user, slug).community
    get_object_or_404(community.invitations, pk=pk).delete()
    return redirect("community:invitations", slug)

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from community.actions import joining
from community.forms import LeaveForm, NewMemberForm, SetupForm, SharingForm
from community.http import MemberRequest, membership_or_404, moderator_or_404
from community.models import Invitation, Member
from kith import ratelimit
from kith.forms import refusals_shown_in
from kith.views import problem

ATTEMPTS_PER_INVITATION_AND_HOUR = 1000


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not joining.may_set_up(token):
        advice = "Until there is an administrator, Kith prints a fresh one each time it starts."
        return problem(request, "This link has been used or has expired", advice, status=404)
    form = SetupForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            member = form.save(commit=False)
            joining.set_up(member, form.cleaned_data["community"], form.cleaned_data["sharing"])
            login(request, member)
            return redirect("search:welcome")
    return render(request, "community/setup.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.valid().filter(token=token).first()
    if invitation is None:
        advice = "It has expired or been withdrawn. Ask whoever invited you for a new link."
        return problem(request, "This invitation no longer works", advice, status=404)
    member = request.user if isinstance(request.user, Member) else None
    if member and member.memberships.filter(community=invitation.community).exists():
        messages.info(request, f"You are in {invitation.community} already.")
        return redirect(invitation.community)
    form = (SharingForm if member else NewMemberForm)(request.POST or None)
    if form.is_bound:
        limit = ATTEMPTS_PER_INVITATION_AND_HOUR
        ratelimit.spend("attempts to join", invitation.pk, limit=limit, seconds=3600)
    if form.is_valid():
        with refusals_shown_in(form):
            if isinstance(form, NewMemberForm):
                newcomer = form.save(commit=False)
                joining.accept_invitation(invitation, newcomer, form.cleaned_data["sharing"])
                login(request, newcomer)
                return redirect("search:welcome")
            assert member is not None
            joining.accept_invitation(invitation, member, form.cleaned_data["sharing"])
            return redirect(invitation.community)
    return render(request, "community/join.html", {"form": form, "invitation": invitation})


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

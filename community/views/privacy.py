"""What a member gives away, and taking it back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from community import overview
from community.actions import forgetting, joining, sharing
from community.forms import AlwaysPrivateForm, ExpertiseForm, SharingForm
from community.http import MemberRequest, membership_or_404, page_of, redirect_back


def contributions(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    form = SharingForm(request.POST or None, initial={"sharing": membership.sharing})
    if form.is_valid():
        joining.choose_sharing(membership, form.cleaned_data["sharing"])
        messages.success(request, "Your choice is saved.")
        return redirect_back(request)
    context = {
        "membership": membership,
        "form": form,
        "page": page_of(request, overview.contributed_by(membership)),
        "proposed": overview.subjects_to_offer(membership),
    }
    return render(request, "community/contributions.html", context)


@require_POST
def retract(request: MemberRequest, slug: str, key: str) -> HttpResponse:
    forgetting.retract(membership_or_404(request.user, slug), key)
    return redirect_back(request)


@require_POST
def expertise(request: MemberRequest, slug: str) -> HttpResponse:
    membership = membership_or_404(request.user, slug)
    form = ExpertiseForm(request.POST)
    if form.is_valid():
        sharing.decide_expertise(membership, **form.cleaned_data)
    else:
        messages.error(request, "A subject has from 1 to 40 characters.")
    return redirect_back(request)


def always_private(request: MemberRequest) -> HttpResponse:
    member = request.user
    initial = {"words": member.private_words, "sites": member.private_sites}
    form = AlwaysPrivateForm(request.POST or None, initial=initial)
    if form.is_valid():
        sharing.set_always_private(member, **form.cleaned_data)
        messages.success(request, "Saved. What the lists cover is no longer shared.")
        return redirect("community:always_private")
    return render(request, "community/always_private.html", {"form": form})


def searches(request: MemberRequest) -> HttpResponse:
    page = page_of(request, request.user.searches.order_by("-at"))
    return render(request, "community/searches.html", {"page": page})


@require_POST
def forget_search(request: MemberRequest, pk: int) -> HttpResponse:
    search = get_object_or_404(request.user.searches, pk=pk)
    forgetting.forget_searches(request.user, request.user.searches.filter(pk=search.pk))
    messages.success(request, "Kith has forgotten that search, and what you opened from it.")
    return redirect_back(request)


@require_POST
def forget_all_searches(request: MemberRequest) -> HttpResponse:
    forgetting.forget_searches(request.user, request.user.searches.all())
    messages.success(request, "Kith has forgotten your searches, and what you opened from them.")
    return redirect("community:searches")

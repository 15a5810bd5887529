"""The moderators' Sites tab."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from community.experts import actions
from community.experts.forms import NewSiteForm, SiteForm
from community.experts.progress import progress_of, skipped_on
from community.http import MemberRequest, moderator_or_404
from community.models import Membership
from community.models.sites import Site
from kith.forms import refusals_shown_in

TOPICS_SHOWN = 20


@sensitive_post_parameters("secret")
def sites(request: MemberRequest, slug: str) -> HttpResponse:
    membership = moderator_or_404(request.user, slug)
    form = NewSiteForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            actions.add_site(membership.community, **form.cleaned_data)
            return redirect("community:sites", slug)
    context = {"membership": membership, "form": form, "sites": progress_of(membership.community)}
    return render(request, "experts/sites.html", context)


@sensitive_post_parameters("secret")
def site(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    membership = moderator_or_404(request.user, slug)
    site = _site_or_404(membership, pk)
    form = SiteForm(request.POST or None, initial={"name": site.name, "max_pages": site.max_pages})
    if form.is_valid():
        with refusals_shown_in(form):
            actions.change_site(site, **form.cleaned_data)
            return redirect("community:sites", slug)
    context = {
        "membership": membership,
        "site": site,
        "form": form,
        "skipped": skipped_on(site),
        "topics": site.experts.defer("centroid").order_by("-size", "pk")[:TOPICS_SHOWN],
    }
    return render(request, "experts/site.html", context)


@require_POST
def read_again(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    actions.read_again(_site_or_404(moderator_or_404(request.user, slug), pk))
    return redirect("community:sites", slug)


@require_POST
def remove(request: MemberRequest, slug: str, pk: int) -> HttpResponse:
    site = _site_or_404(moderator_or_404(request.user, slug), pk)
    actions.remove_site(site)
    messages.success(request, f"Removed {site}.")
    return redirect("community:sites", slug)


def _site_or_404(moderator: Membership, pk: int) -> Site:
    return get_object_or_404(moderator.community.sites.kept(), pk=pk)

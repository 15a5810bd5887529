"""What a member can do about one result, and their standing preferences."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from community.actions import sharing
from community.forms import ShareForm
from community.http import MemberRequest, moderator_or_404, redirect_back
from community.tickets import Ticket
from kith.forms import checked_by, refusals_shown_in
from pages.hits import Hit
from search import bangs, sites
from search.forms import BangForm, SiteRuleForm


@never_cache
def result(request: MemberRequest) -> HttpResponse:
    ticket = Ticket.unsign(request.user, request.GET.get("t", ""))
    search = request.user.searches.filter(pk=ticket.search_id or 0).first()
    membership = search.membership if search else request.user.membership
    form = ShareForm(
        request.POST or None, initial={"url": ticket.hit.url, "title": ticket.hit.title}
    )
    if membership and form.is_valid():
        with refusals_shown_in(form):
            hit: Hit = form.cleaned_data["hit"]
            sharing.share_link(membership, hit, form.cleaned_data["note"], search=search)
            messages.success(request, f"Shared with {membership.community}.")
            return redirect_back(request)
    context = {
        "hit": ticket.hit,
        "form": form,
        "membership": membership,
        "is_removed": membership
        and membership.community.links.filter(key=ticket.hit.address.key, is_removed=True).exists(),
        "next": request.POST.get("next") or request.headers.get("Referer", "/"),
        "effect": sites.SiteRules(request.user, None).effect_on(ticket.hit.address),
    }
    return render(request, "search/result.html", context)


@require_POST
def set_site_rule(request: MemberRequest) -> HttpResponse:
    rule = checked_by(SiteRuleForm, request.POST)
    site, effect, slug = rule["site"], rule["effect"], rule["community"]
    owner = moderator_or_404(request.user, slug).community if slug else request.user
    sites.set_rule(owner, site, effect)
    done = {"raise": "raised", "lower": "lowered", "block": "blocked", "": "ranked as usual"}[
        effect
    ]
    messages.success(request, f"{site} is now {done} for {owner if slug else 'you'}.")
    return redirect_back(request)


def preferences(request: MemberRequest) -> HttpResponse:
    form = BangForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            bangs.define(request.user, **form.cleaned_data)
            return redirect("search:preferences")
    context = {"form": form, "membership": request.user.membership, "built_in": bangs.BUILT_IN}
    return render(request, "search/preferences.html", context)


@require_POST
def delete_bang(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.bangs, pk=pk).delete()
    return redirect("search:preferences")

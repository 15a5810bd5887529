"""Rules for sites, and bangs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from community.http import MemberRequest, moderator_or_404, redirect_back
from kith.forms import checked_by, refusals_shown_in
from search import bangs, sites
from search.forms import BangForm, SiteRuleForm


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

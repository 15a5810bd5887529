"""What a member can do about one result."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from community.actions import sharing
from community.forms import ShareForm
from community.http import MemberRequest, redirect_back
from community.tickets import Ticket
from kith.forms import refusals_shown_in
from pages.hits import Hit
from search import sites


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

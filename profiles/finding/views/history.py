from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from community.http import MemberRequest, page_of, redirect_back, spend_request
from pages.hits import Hit
from pages.query import Filters
from pages.text.snippets import highlight
from profiles.finding.forms import HistoryForm
from profiles.finding.queries import MAX_MATCHES, Match, find
from profiles.history.actions import forget_pages

PAGES_LISTED = 50
MATCHES_SHOWN = 10


def history(request: MemberRequest) -> HttpResponse:
    form = HistoryForm(request.GET)
    if not form.is_valid():
        return render(request, "finding/history.html", {"form": form}, status=400)
    context = _search(request, form) if form.cleaned_data["q"] else _list(request, form)
    return render(request, "finding/history.html", {"form": form, **context})


@require_POST
def forget_page(request: MemberRequest, pk: int) -> HttpResponse:
    page = get_object_or_404(request.user.pages, pk=pk)
    forget_pages(request.user, request.user.pages.filter(pk=page.pk))
    messages.success(request, "The page is forgotten.")
    return redirect_back(request)


def _list(request: MemberRequest, form: HistoryForm) -> dict[str, Any]:
    pages = form.pages(request.user)
    shown = request.user.pages.all() if pages is None else pages
    page = page_of(request, shown.latest_first(), PAGES_LISTED)
    matches = [Match(row.pk, Hit(row.address, row.title), row.visited_at) for row in page]
    return {
        "rows": [(match, match.hit.title, "") for match in matches],
        "total": page.paginator.count,
        "number": page.number,
        "has_more": page.has_next(),
    }


def _search(request: MemberRequest, form: HistoryForm) -> dict[str, Any]:
    spend_request(request.user)
    text = form.cleaned_data["q"]
    page = Paginator(range(MAX_MATCHES), MATCHES_SHOWN).get_page(request.GET.get("page"))
    found = find(
        request.user,
        text,
        limit=MATCHES_SHOWN,
        offset=page.start_index() - 1,
        among=form.pages(request.user),
    )
    words = Filters.parse(text).words
    return {
        "rows": [
            (match, highlight(match.hit.title, words), highlight(match.hit.snippet, words))
            for match in found.matches
        ],
        "total": found.total,
        "number": page.number,
        "has_more": found.has_more and page.has_next(),
        "found": found,
    }

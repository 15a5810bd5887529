"""The results page. What Kith knows is sent at once, and each engine's answer follows it."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from asgiref.sync import sync_to_async
from django.http import HttpResponseBase, HttpResponseRedirect, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET

from community.http import MemberRequest, chosen_membership, spend_request
from kith import database
from kith.forms import checked_by
from pages.engines import Batch, Outcome
from search import bangs, forms, query
from search.searching import Result, Searching, not_yet_shown

PAGE_SIZE = 20
MAX_FROM_SITES = 3
MAX_IN_COMMUNITY_TAB = 100
WEB_RESULTS_GO_HERE = "<!-- web results -->"


@require_GET
def results(request: MemberRequest) -> HttpResponseBase:
    spend_request(request.user)
    options = _options(request)
    asked = query.parse(
        request.user,
        request.GET.get("q", ""),
        # However it is spelled, a wish for privacy is granted.
        private=request.GET.get("private", "").lower() not in {"", "0", "false"},
        page=options["page"] or 1,
        time_range=options["time"],
        language=options["lang"],
        safe_search=options["safe"] or "moderate",
    )
    if not asked.text:
        return redirect("search:home")
    if elsewhere := bangs.destination(request.user, asked.text):
        return _send_elsewhere(request, elsewhere)
    membership = chosen_membership(request.user, request.GET.get("community"))
    searching = Searching(request.user, membership, asked)
    show = {"": _all, "community": _community, "mine": _mine}[options["tab"]]
    response = show(request, searching, _frame(request, searching, options["tab"]))
    if asked.is_private:
        response["Cache-Control"] = "no-store"
    return response


def _options(request: MemberRequest) -> dict[str, Any]:
    """The page's options. Language and safe search carry over from the last search."""
    remembered = request.session.get("search_options", {})
    options = checked_by(forms.OptionsForm, remembered | request.GET.dict())
    lasting = {name: options[name] for name in ["lang", "safe"] if options[name]}
    if lasting != remembered:
        request.session["search_options"] = lasting
    return options


def _send_elsewhere(request: MemberRequest, url: str) -> HttpResponseBase:
    if "Referer" not in request.headers:
        return HttpResponseRedirect(url)
    # After one of Kith's forms, the content security policy forbids a redirect to another site.
    response = render(request, "search/elsewhere.html", {"url": url})
    response["Refresh"] = f"0; url={HttpResponseRedirect(url).url}"
    return response


def _frame(request: MemberRequest, searching: Searching, tab: str) -> dict[str, Any]:
    text = searching.asked.text
    return {
        "asked": searching.asked,
        "searching": searching,
        "membership": searching.membership,
        "tab": tab,
        "tabs": forms.TABS,
        "choices": {"time": forms.TIMES, "lang": forms.LANGUAGES, "safe": forms.SAFE_SEARCH},
        "elsewhere": {
            name: bangs.fill(bangs.BUILT_IN[name], text) for name in ["i", "m", "g", "ddg"]
        },
    }


def _all(request: MemberRequest, searching: Searching, context: dict[str, Any]) -> HttpResponseBase:
    is_first_page = searching.asked.web.page == 1
    promoted, people = searching.recommend(promoted_only=True) if is_first_page else ([], [])
    searching.record(promoted)
    shown: set[str] = set()
    if is_first_page:
        context |= {
            "community": not_yet_shown(searching.from_community(promoted), shown),
            "mine": not_yet_shown(searching.opened_before(), shown),
            "sites": not_yet_shown(searching.from_sites(MAX_FROM_SITES)[0], shown),
            "people": people,
        }
    page = render_to_string("search/all.html", context, request)
    stream = _stream(request, searching, context, page, searching.ask_engines(), shown)
    # nginx would otherwise hold the first part back until the last engine has answered.
    return StreamingHttpResponse(stream, headers={"X-Accel-Buffering": "no"})


async def _stream(
    request: MemberRequest,
    searching: Searching,
    context: dict[str, Any],
    page: str,
    batches: AsyncGenerator[Batch, None],
    shown: set[str],
) -> AsyncIterator[str]:
    kept: list[Result] = []  # What the operators and the rules for sites let through

    @sync_to_async
    def render_batch(batch: Batch) -> str:
        found = searching.from_web(batch)
        kept.extend(found)
        fresh = not_yet_shown(found, shown)
        html = render_to_string("search/_results.html", {**context, "results": fresh})
        database.release_connection()  # Slower engines may follow.
        return html

    before, _, after = page.partition(WEB_RESULTS_GO_HERE)
    yield before
    outcomes: list[Outcome] = []
    hits = 0
    async with aclosing(batches):
        async for batch in batches:
            outcomes += batch.outcomes
            hits += len(batch.hits)
            if batch.hits:
                yield await render_batch(batch)
    number = searching.asked.web.page
    correction = None if hits or shown else await sync_to_async(searching.correction)()
    ending = {
        **context,
        "request": request,
        "failures": [outcome for outcome in outcomes if not outcome.ok],
        "has_engines": bool(outcomes),
        "is_answered": any(outcome.ok for outcome in outcomes),
        "is_empty": not kept,
        "is_filtered": hits and not kept,
        "correction": correction,
        "has_next": hits and number < forms.MAX_PAGE,
    }
    yield render_to_string("search/_ending.html", ending) + after


def _community(
    request: MemberRequest, searching: Searching, context: dict[str, Any]
) -> HttpResponseBase:
    links, people = searching.recommend(MAX_IN_COMMUNITY_TAB)
    searching.record(links)
    strong, weak = searching.from_sites(PAGE_SIZE)
    shown: set[str] = set()
    context |= {
        "results": not_yet_shown(searching.from_community(links), shown),
        "sites": not_yet_shown(strong + weak, shown),
        "people": people,
    }
    return render(request, "search/community.html", context)


def _mine(
    request: MemberRequest, searching: Searching, context: dict[str, Any]
) -> HttpResponseBase:
    number = searching.asked.web.page
    found = searching.find_mine(PAGE_SIZE, (number - 1) * PAGE_SIZE)
    searching.record()
    context |= {
        "results": searching.from_history(found.matches),
        "correction": found.correction,
        "has_next": found.has_more and number < forms.MAX_PAGE,
    }
    return render(request, "search/mine.html", context)

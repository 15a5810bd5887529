"""Reading a site, one step at a time. Each step is safe to repeat after a crash."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NoReturn

from django.db import transaction
from django.utils import timezone

from community.experts import frontier, grouping, problems, shelving
from community.models.sites import Lead, Site
from kith.jobs import PostponedError
from pages import index
from pages.crawling import sitemaps
from pages.crawling.reading import Crawled, crawl
from pages.crawling.traps import is_worth_following
from pages.fetching import FetchError, HostBusyError, Reason, fetch
from pages.text.extraction import Document

MAX_SETBACKS = 5
FIRST_PAUSE = timedelta(seconds=15)
KEEP_UNREAD = timedelta(days=30)
FIRST_GROUPING = 50  # Pages. From then on, a site is grouped each time it has doubled.

_NO_ANSWER = {Reason.TIMEOUT, Reason.UNREACHABLE, Reason.ROBOTS_UNAVAILABLE}
_PLEASE_WAIT = {429, 502, 503, 504}
# Met at the site's start, these would be the fate of every page.
_WALLS = {Reason.PRIVATE_NETWORK, Reason.CERTIFICATE, Reason.SIGN_IN}
# These prove nothing about the page, so what was read of it before stays.
_PASSING = {*_NO_ANSWER, Reason.STATUS, Reason.CERTIFICATE, Reason.PRIVATE_NETWORK}


def advance(site_id: int) -> bool:
    """Do the next thing that the site needs, and say if more remain. Raises PostponedError."""
    site = Site.objects.filter(pk=site_id).first()
    if site is None or site.state == Site.State.RESTING:
        return False
    if site.state == Site.State.REMOVED:
        _delete(site)
    elif site.state == Site.State.QUEUED:
        _begin(site)
    elif site.ungrouped >= max(FIRST_GROUPING, site.page_count / 2):
        grouping.form_experts(site)
    elif lead := frontier.next_lead(site):
        _follow(site, lead)
    else:
        _finish(site)
    return True


def _begin(site: Site) -> None:
    nearest_first = site.pages.order_by("depth", "pk").values("pk")
    shelving.drop(site, site.pages.filter(pk__in=nearest_first[site.max_pages :]))
    frontier.restart(site)
    _update(site, state=Site.State.READING, setbacks=0)


def _finish(site: Site, problem: str = "") -> None:
    shelving.drop(site, site.pages.filter(read_at__lt=timezone.now() - KEEP_UNREAD))
    site.refresh_from_db(fields=["page_count", "ungrouped"])
    if site.ungrouped:
        grouping.form_experts(site)
    if not (problem or site.page_count):
        failed = site.leads.exclude(problem="").order_by("is_sitemap", "pk")
        problem = failed.values_list("problem", flat=True).first() or problems.NO_TEXT
    _update(site, state=Site.State.RESTING, problem=problem, finished_at=timezone.now())


def _delete(site: Site) -> None:
    shelving.drop(site, site.pages.all())
    with transaction.atomic():
        site.delete()
        if not Site.objects.filter(community=site.community_id).exists():
            index.discard(site.shelf)


def _update(site: Site, **fields: object) -> None:
    """Unless a moderator has just removed the site, or asked for a new reading."""
    unchanged = Site.objects.filter(pk=site.pk, state=site.state, stale_before=site.stale_before)
    unchanged.update(**fields)


def _follow(site: Site, lead: Lead) -> None:
    address, headers = lead.address, {}
    if site.headers and site.scope.has_server_of(address):
        # The one place where the secret leaves. The fetcher keeps it from other origins.
        address, headers = site.scope.on_origin(address), site.headers
    try:
        if lead.is_sitemap:
            _read_sitemap(site, lead, fetch(address, headers=headers).body)
        elif site.page_count >= site.max_pages and not site.pages.filter(key=lead.key).exists():
            frontier.settle(lead, problems.NO_ROOM)
        else:
            _read_page(site, lead, crawl(address, headers))
    except HostBusyError as busy:
        raise PostponedError(timedelta(seconds=busy.seconds)) from None
    except FetchError as error:
        _give_up(site, lead, error)
    else:
        if site.setbacks:
            _update(site, setbacks=0)


def _read_sitemap(site: Site, lead: Lead, body: bytes) -> None:
    faults = []

    def readable_entries() -> Iterator[sitemaps.Entry]:
        try:
            yield from sitemaps.entries(body, lead.address)
        except sitemaps.BadSitemapError as error:
            faults.append(str(error))

    frontier.add_listed(site, readable_entries())
    frontier.settle(lead, "".join(faults))


def _read_page(site: Site, lead: Lead, page: Crawled) -> None:
    document, content, problem = _without_secret(site, page.document), None, ""
    onward = [
        link.address
        for link in document.links
        if link.address in site.scope and is_worth_following(link.address, link.text)
    ]
    if page.address not in site.scope:
        onward, problem = [], problems.ELSEWHERE
    elif page.address.key != lead.key:
        onward = [page.address, *onward]  # It will be read under its own address.
    elif not page.may_be_indexed:
        problem = problems.NO_INDEX
    elif not document.text:
        problem = problems.NO_TEXT
    else:
        content = shelving.Content.of(page.address, document)
    with transaction.atomic():
        if content:
            shelving.keep(site, lead, content)
        else:
            shelving.drop(site, site.pages.filter(key=lead.key))
        frontier.add(site, onward, depth=lead.depth + 1)
        frontier.settle(lead, problem)


def _without_secret(site: Site, document: Document) -> Document:
    """A page may repeat the request's headers, as debugging pages do."""
    title, text = document.title, document.text
    for secret in site.secrets:
        title, text = title.replace(secret, "…"), text.replace(secret, "…")
    return Document(title, text, document.links)


def _give_up(site: Site, lead: Lead, error: FetchError) -> None:
    is_setback = error.reason in _NO_ANSWER or error.status in _PLEASE_WAIT
    if lead.key == site.key and (is_setback or error.reason in _WALLS):
        _finish(site, str(error))
    elif is_setback and not lead.is_sitemap:
        _pause(site, lead, str(error))
    else:
        with transaction.atomic():
            if error.reason not in _PASSING:
                shelving.drop(site, site.pages.filter(key=lead.key))
            frontier.settle(lead, str(error))


def _pause(site: Site, lead: Lead, problem: str) -> NoReturn:
    """Leave the site alone for a while. Each page gets a second try."""
    with transaction.atomic():
        site.leads.filter(pk=lead.pk).update(is_waiting=not lead.problem, problem=problem)
        setbacks = (site.setbacks + 1) % MAX_SETBACKS
        _update(site, setbacks=setbacks)
        if not setbacks:  # Its start will tell whether the site is down, or only these pages are.
            site.leads.filter(key=site.key).update(is_waiting=True)
    raise PostponedError(FIRST_PAUSE * 2**site.setbacks)

"""The crawler's queue. It lives in the database, so it survives a crash and takes no memory."""

from collections.abc import Iterable
from datetime import timedelta
from urllib.parse import quote, unquote

from django.db import transaction
from django.db.models import F

from community.models.sites import Lead, Site
from kith.bulk import batches
from pages.addresses import Address, parse_address
from pages.crawling.sitemaps import Entry
from pages.crawling.traps import is_off_bounds

BATCH = 500
MAX_DEPTH = 25  # Ends any chain of "next" links that does not look like one.
MAX_SITEMAPS = 200
LEADS_PER_PAGE = 3  # Many turn out to be copies, redirects or dead.
SPARE_LEADS = 200
# A sitemap's date often has no time or zone.
DATE_SLACK = timedelta(days=2)


def restart(site: Site) -> None:
    """Queue the site's start, the places where sitemaps are kept, and every page that it had."""
    with transaction.atomic():
        site.leads.all().delete()
        Site.objects.filter(pk=site.pk).update(lead_count=0)
        site.lead_count = 0
    is_sitemap = site.url.endswith((".xml", ".xml.gz"))
    add(site, [site.address], depth=0, is_sitemap=is_sitemap)
    add(site, usual_sitemaps(site), depth=0, is_sitemap=True)
    pages = site.pages.exclude(key=site.key).order_by("pk").values_list("pk", "url", "key", "depth")
    last = 0
    while known := list(pages.filter(pk__gt=last)[:BATCH]):
        leads = [Lead(site=site, url=url, key=key, depth=depth) for _, url, key, depth in known]
        _insert(site, leads)
        last = known[-1][0]


def usual_sitemaps(site: Site) -> list[Address]:
    paths = ["/robots.txt", f"{quote(site.scope.folder)}sitemap.xml", "/sitemap.xml"]
    return [parse_address(site.scope.origin + path) for path in paths]


def next_lead(site: Site) -> Lead | None:
    return site.leads.filter(is_waiting=True).order_by("depth", "pk").first()


def add(site: Site, addresses: Iterable[Address], *, depth: int, is_sitemap: bool = False) -> None:
    if is_sitemap:
        room = MAX_SITEMAPS - site.leads.filter(is_sitemap=True).count()
    else:
        room = LEADS_PER_PAGE * site.max_pages + SPARE_LEADS - site.lead_count
    if room > 0 and depth <= MAX_DEPTH:
        by_key = {address.key: address for address in addresses}
        met = set(site.leads.filter(key__in=by_key).values_list("key", flat=True))
        new = [address for key, address in by_key.items() if key not in met][:room]
        _insert(
            site,
            [
                Lead(
                    site=site, url=address.url, key=address.key, depth=depth, is_sitemap=is_sitemap
                )
                for address in new
                if not (is_off_bounds(address) or _quotes_secret(site, address))
            ],
        )


def add_listed(site: Site, entries: Iterable[Entry]) -> None:
    """Queue what a sitemap lists, except the pages that it says have not changed."""
    for batch in batches(entries, BATCH):
        add(site, [item.address for item in batch if item.is_sitemap], depth=0, is_sitemap=True)
        listed = [item for item in batch if not item.is_sitemap and item.address in site.scope]
        add(site, [item.address for item in listed], depth=1)
        dates = {item.address.key: item.changed_at for item in listed if item.changed_at}
        fresh = site.pages.filter(key__in=dates, read_at__gte=site.stale_before)
        unchanged = [
            key
            for key, read_at in fresh.values_list("key", "read_at")
            if dates[key] < read_at - DATE_SLACK
        ]
        site.leads.filter(key__in=unchanged).update(is_waiting=False)


def settle(lead: Lead, problem: str = "") -> None:
    Lead.objects.filter(pk=lead.pk).update(is_waiting=False, problem=problem)


def _quotes_secret(site: Site, address: Address) -> bool:
    return any(secret in unquote(address.url) for secret in site.secrets)


def _insert(site: Site, leads: list[Lead]) -> None:
    if leads:
        with transaction.atomic(savepoint=False):
            Lead.objects.bulk_create(leads, ignore_conflicts=True)
            Site.objects.filter(pk=site.pk).update(lead_count=F("lead_count") + len(leads))
        site.lead_count += len(leads)

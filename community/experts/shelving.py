"""Keeping a site's pages, their count and the search index in step."""

import hashlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from community.models.sites import Lead, Site, SitePage
from pages import index
from pages.addresses import Address
from pages.clustering.vectors import Vector
from pages.hits import Hit
from pages.text.extraction import Document

DROPPED_AT_ONCE = 200


@dataclass(frozen=True)
class Content:
    """A page made ready for storing, outside any transaction."""

    hit: Hit
    text: str
    fingerprint: str
    vector: bytes

    @classmethod
    def of(cls, address: Address, document: Document) -> "Content":
        file_name = unquote(urlsplit(address.url).path.rpartition("/")[2])
        hit = Hit.clean(address.url, document.title or file_name)
        digest = hashlib.blake2b(f"{document.title}\n{document.text}".encode(), digest_size=16)
        vector = Vector.of_page(hit.title, document.text)
        return cls(hit, document.text, digest.hexdigest(), bytes(vector))


@transaction.atomic(savepoint=False)
def keep(site: Site, lead: Lead, content: Content) -> None:
    own = site.pages.filter(key=lead.key)
    twin = site.pages.filter(fingerprint=content.fingerprint).values_list("key", flat=True).first()
    if twin == lead.key:
        own.update(read_at=timezone.now(), url=content.hit.url)
        return
    if twin and not site.leads.filter(key=twin, is_waiting=True).exists():
        drop(site, own)
        return
    if twin:  # It has not been seen this time, so it may have moved here.
        drop(site, site.pages.filter(key=twin))
    page = SitePage(
        pk=own.values_list("pk", flat=True).first(),
        site=site,
        key=lead.key,
        url=content.hit.url,
        title=content.hit.title,
        text=content.text,
        vector=content.vector,
        fingerprint=content.fingerprint,
        depth=lead.depth,
        read_at=timezone.now(),
    )
    _count(site, added=int(page.pk is None), changed=1)
    page.save()
    index.put(site.shelf, [index.Document(page.pk, page.url, page.title, page.text)])


def drop(site: Site, pages: QuerySet[SitePage]) -> None:
    """Delete these pages, a few at a time so that other writers get their turn."""
    while ids := list(pages.values_list("pk", flat=True)[:DROPPED_AT_ONCE]):
        with transaction.atomic(savepoint=False):
            SitePage.objects.filter(pk__in=ids).delete()
            index.remove(site.shelf, ids)
            _count(site, added=-len(ids), changed=len(ids))


def _count(site: Site, *, added: int, changed: int) -> None:
    Site.objects.filter(pk=site.pk).update(
        page_count=F("page_count") + added, ungrouped=F("ungrouped") + changed
    )

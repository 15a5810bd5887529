"""Reading a page as a crawler must: minding where it led, and what it asks of robots."""

from collections.abc import Mapping
from dataclasses import dataclass

import lxml.html

from pages.addresses import Address
from pages.fetching import fetch
from pages.text.extraction import Document, read_html, read_pdf

_HEAD_BYTES = 2**16


@dataclass(frozen=True, slots=True)
class Crawled:
    address: Address  # After any redirects
    document: Document
    may_be_indexed: bool


def crawl(address: Address, headers: Mapping[str, str]) -> Crawled:
    """Raises FetchError or HostBusyError."""
    page = fetch(address, headers=headers, media_types={"text/html", "application/pdf"})
    wishes = _wishes(page.body[:_HEAD_BYTES].lower())
    with_links = wishes.isdisjoint({"nofollow", "none"})
    if page.body.startswith(b"%PDF-"):
        document = read_pdf(page.body)
    else:
        document = read_html(
            page.body, page.address.url, content_type=page.content_type, with_links=with_links
        )
    return Crawled(page.address, document, wishes.isdisjoint({"noindex", "none"}))


def _wishes(head: bytes) -> set[str]:
    """What the page's <meta name="robots"> says."""
    if b"robots" not in head:
        return set()
    tags = lxml.html.document_fromstring(b"<html>" + head).iterfind(".//meta[@name='robots']")
    return {wish for tag in tags for wish in tag.get("content", "").replace(",", " ").split()}

"""Reading a page as a crawler must: minding where it led, and what it asks of robots."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pages.addresses import Address
from pages.fetching import Fetched, FetchError, Reason
from pages.reading import download, interpret
from pages.text.extraction import Document

logger = logging.getLogger(__name__)

_HEAD_BYTES = 2**16
_PASSWORD_FIELD = re.compile(rb"type=[\"']?password", re.IGNORECASE)
_SIGN_IN_TITLE = re.compile(r"\b((log|sign)[- ]?(in|on)|anmeld\w+|connexion)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Crawled:
    address: Address  # After any redirects
    document: Document
    may_be_indexed: bool


def crawl(address: Address, headers: Mapping[str, str] | None = None) -> Crawled:
    """Raises FetchError or HostBusyError."""
    page = download(address, headers=headers)
    try:
        wishes = _wishes(page)
        document = interpret(page, with_links=wishes.isdisjoint({"nofollow", "none"}))
    except FetchError:
        raise
    except Exception:  # A page that trips a parser must not hold up the rest for ever.
        logger.exception("Could not read a page")
        raise FetchError(Reason.UNREADABLE, 200) from None
    if _SIGN_IN_TITLE.search(document.title) and _PASSWORD_FIELD.search(page.body):
        raise FetchError(Reason.SIGN_IN, 200)  # Many sites show the form in the page's place.
    return Crawled(page.address, document, wishes.isdisjoint({"noindex", "none"}))


def _wishes(page: Fetched) -> set[str]:
    """What the page's <meta name="robots"> says."""
    from lxml import html  # On first use, like the other parsers

    head = page.body[:_HEAD_BYTES].lower()
    if b"robots" not in head:
        return set()
    tags = html.document_fromstring(b"<html>" + head).iterfind(".//meta[@name='robots']")
    return {wish for tag in tags for wish in tag.get("content", "").replace(",", " ").split()}

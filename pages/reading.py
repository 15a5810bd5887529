"""From an address to its text."""

from collections.abc import Mapping

from pages.addresses import Address
from pages.fetching import Fetched, FetchError, Reason, fetch
from pages.text.extraction import Document, read_html, read_pdf, read_text

_HTML = {"text/html", "application/xhtml+xml"}
_TEXT = {"text/plain", "text/markdown", "text/x-rst"}
# Many servers do not label a PDF as one. A reply with no label counts as an octet stream.
_MAYBE_PDF = {"application/pdf", "application/octet-stream", "binary/octet-stream"}


def read(
    address: Address, *, headers: Mapping[str, str] | None = None, with_links: bool = False
) -> Document:
    """Fetch a web page, PDF or text file and read it. Raises FetchError or HostBusyError."""
    return interpret(download(address, headers=headers), with_links=with_links)


def download(address: Address, *, headers: Mapping[str, str] | None = None) -> Fetched:
    return fetch(address, headers=headers, media_types=_HTML | _TEXT | _MAYBE_PDF)


def interpret(page: Fetched, *, with_links: bool = False) -> Document:
    media_type = page.content_type.partition(";")[0].strip().lower()
    if page.body.lstrip().startswith(b"%PDF-"):
        return read_pdf(page.body)
    if media_type in _TEXT:
        return read_text(page.body, page.content_type)
    if media_type in _MAYBE_PDF:
        raise FetchError(Reason.UNREADABLE, 200)
    return read_html(
        page.body, page.address.url, content_type=page.content_type, with_links=with_links
    )

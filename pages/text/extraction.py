"""The title, main text and links of a web page, a PDF or a text file.

The parsers are imported on first use: the web process needs them only for captured pages.
"""

import contextlib
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

import regex

from pages.addresses import Address, parse_address
from pages.hits import MAX_TITLE_LENGTH
from pages.text.bounded import run_bounded
from pages.text.plain import one_line

if TYPE_CHECKING:
    from lxml.html import HtmlElement

# A longer document is read up to these limits.
MAX_TEXT_LENGTH = 100_000
MAX_HTML_LENGTH = 5_000_000
MAX_ELEMENTS = 15_000
MAX_LINKS = 2_000
# Parsing time can grow by the square of the length, so a longer page is read under a time limit.
SAFE_HTML_LENGTH = 300_000

# No text has these control characters, and the start of almost any other file does.
_BINARY = regex.compile(r"[\x00-\x08\x0e-\x1a]")
# trafilatura draws tables as Markdown does, even in plain text.
_TABLE_ROW = regex.compile(r"^\|.*\| *$", regex.MULTILINE)


@dataclass(frozen=True, slots=True)
class Anchor:
    address: Address
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    """Plain text that is safe to store. Any part may be empty."""

    title: str = ""
    text: str = ""
    links: tuple[Anchor, ...] = ()


def read_html(
    html: str | bytes, url: str, *, content_type: str = "", with_links: bool = False
) -> Document:
    source = _decode(html[:MAX_HTML_LENGTH], content_type, url)
    if not _is_text(source):
        return Document()
    if len(source) <= SAFE_HTML_LENGTH:
        return _read_source(source, url, with_links)
    readings = run_bounded(_readings, source, url, with_links)
    return readings[-1] if readings else Document()


def read_pdf(data: bytes) -> Document:
    title, *pages = run_bounded(_title_then_pages, data) or [""]
    # NFKC takes apart the ligatures of typeset text.
    return _document(title, unicodedata.normalize("NFKC", "\n".join(pages)))


def read_text(data: bytes, content_type: str = "") -> Document:
    text = _decode(data[: 4 * MAX_TEXT_LENGTH], content_type)
    return _document("", text) if _is_text(text) else Document()


def _read_source(source: str, url: str, with_links: bool) -> Document:
    import trafilatura
    from lxml import etree

    # The opening tag makes a document of a fragment, which trafilatura would refuse.
    tree = trafilatura.load_html(f"<html>{source}")
    if tree is None:
        return Document()
    _truncate(tree)
    etree.strip_attributes(tree, "colspan", "rowspan")  # trafilatura would make each spanned cell.
    title = tree.xpath("string(//title[not(ancestor::svg)])").strip() or tree.xpath("string(//h1)")
    links = _links(tree, url) if with_links else ()
    text = trafilatura.extract(tree, fast=True, include_comments=False)
    return _document(title, _TABLE_ROW.sub(_cells_as_words, text or ""), links)


def _cells_as_words(row: regex.Match[str]) -> str:
    return regex.sub(r"(?<!\\)\|(---)?", " ", row[0]).replace(r"\|", "|")


def _readings(source: str, url: str, with_links: bool) -> Iterator[Document]:
    """The start of the page, to settle for if the whole takes too long, and then the whole."""
    yield _read_source(source[: SAFE_HTML_LENGTH // 4], url, with_links)
    yield _read_source(source, url, with_links)


def _title_then_pages(data: bytes) -> Iterator[str]:
    import pypdf

    reader = pypdf.PdfReader(io.BytesIO(data))
    title = reader.metadata.title if reader.metadata else None
    yield str(title) if isinstance(title, str) else ""
    room = MAX_TEXT_LENGTH
    for page in reader.pages:
        yield (text := page.extract_text()[:room])
        room -= len(text)
        if not room:
            return


def _document(title: str, text: str, links: tuple[Anchor, ...] = ()) -> Document:
    lines = (one_line(line, MAX_TEXT_LENGTH) for line in text[:MAX_TEXT_LENGTH].splitlines())
    return Document(one_line(title, MAX_TITLE_LENGTH), "\n".join(filter(None, lines)), links)


def _decode(content: str | bytes, content_type: str, url: str | None = None) -> str:
    from w3lib.encoding import html_to_unicode

    if isinstance(content, str):
        return content.encode(errors="replace").decode()  # JSON can carry lone surrogates.
    return html_to_unicode(content_type, content, url=url)[1]


def _is_text(source: str) -> bool:
    start = source[:1000]
    return len(_BINARY.findall(start)) <= 1 + len(start) // 50


def _truncate(tree: "HtmlElement") -> None:
    """Drop all that follows the first MAX_ELEMENTS, which bounds the time that extraction takes."""
    for last in list(islice(tree.iter(), MAX_ELEMENTS, MAX_ELEMENTS + 1)):
        del last[:]
        for child in [last, *last.iterancestors()][:-1]:
            parent = child.getparent()
            del parent[parent.index(child) + 1 :]


def _links(tree: "HtmlElement", url: str) -> tuple[Anchor, ...]:
    with contextlib.suppress(ValueError):
        url = urljoin(url, tree.xpath("string(//base/@href)"))
    anchors: dict[str, Anchor] = {}
    for element in islice(tree.iterfind(".//a[@href]"), MAX_LINKS):
        with contextlib.suppress(ValueError):  # Not a web address
            address = parse_address(urldefrag(urljoin(url, element.get("href").strip())).url)
            if address.key not in anchors or not anchors[address.key].text:
                text = one_line(element.text_content()[:2000], MAX_TITLE_LENGTH)
                anchors[address.key] = Anchor(address, text)
    return tuple(anchors.values())

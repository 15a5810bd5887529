"""Reading sitemaps (sitemaps.org) as a stream: XML, indexes and plain lists, gzipped or not."""

import codecs
import contextlib
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, islice
from urllib.parse import urljoin
from xml.parsers import expat

from protego import Protego

from pages.addresses import MAX_URL_LENGTH, Address, parse_address

# The protocol's own limits
MAX_BYTES = 50 * 2**20
MAX_ENTRIES = 50_000

MAX_NESTING = 10
NOT_A_SITEMAP = "The file is not a sitemap."

_CHUNK_BYTES = 2**18
_BEGINNING = re.compile(r"<(?!!doctype html|html)|[a-z]+://", re.IGNORECASE)
_GZIP_MAGIC = b"\x1f\x8b"


class BadSitemapError(ValueError):
    """The message is fit to show."""


@dataclass(frozen=True, slots=True)
class Entry:
    address: Address
    is_sitemap: bool = False
    changed_at: datetime | None = None


def entries(body: bytes, source: Address) -> Iterator[Entry]:
    """What a sitemap or a robots.txt lists. BadSitemapError comes after all that could be read."""
    if source.url.endswith("/robots.txt"):
        listed = Protego.parse(body[: 2**19].decode("utf-8-sig", errors="replace")).sitemaps
        yield from _usable(((url, True, "") for url in listed), source)
        return
    text = _text(body)
    start = next(text, "").lstrip()
    # A site that has no sitemap may answer with any page of its own.
    if not _BEGINNING.match(start):
        raise BadSitemapError(NOT_A_SITEMAP)
    read = _from_xml if start.startswith("<") else _from_lines
    rows = read(chain([start], text))
    yield from _usable(islice(rows, MAX_ENTRIES), source)
    if next(rows, None):
        raise BadSitemapError(f"The sitemap lists more than {MAX_ENTRIES:,} addresses.")


_Row = tuple[str, bool, str]  # An address, whether it is a sitemap's, and when it last changed


def _usable(rows: Iterable[_Row], source: Address) -> Iterator[Entry]:
    for url, is_sitemap, changed in rows:
        with contextlib.suppress(ValueError):  # Not a web address
            yield Entry(parse_address(urljoin(source.url, url)), is_sitemap, _moment(changed))


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _text(body: bytes) -> Iterator[str]:
    """The protocol allows UTF-8 only."""
    file = gzip.GzipFile(fileobj=io.BytesIO(body)) if body[:2] == _GZIP_MAGIC else io.BytesIO(body)
    decoder = codecs.getincrementaldecoder("utf-8-sig")()
    try:
        while chunk := file.read(_CHUNK_BYTES):
            if file.tell() > MAX_BYTES:
                raise BadSitemapError(f"The sitemap unpacks to more than {MAX_BYTES >> 20} MB.")
            yield decoder.decode(chunk)
    except (OSError, EOFError, zlib.error):
        raise BadSitemapError("The sitemap's gzip file is damaged.") from None
    except UnicodeDecodeError:
        raise BadSitemapError("The sitemap is not in UTF-8.") from None


def _from_lines(text: Iterable[str]) -> Iterator[_Row]:
    unfinished = ""
    for piece in chain(text, ["\n"]):
        *lines, unfinished = (unfinished + piece).replace("\r", "\n").split("\n")
        unfinished = unfinished[: MAX_URL_LENGTH + 1]
        yield from ((line.strip(), False, "") for line in lines if "://" in line)


def _from_xml(text: Iterable[str]) -> Iterator[_Row]:
    reader = _XmlReader()
    for piece in chain(text, [None]):
        try:
            reader.parser.Parse(piece or "", piece is None)
        except expat.ExpatError as error:
            yield from reader.rows
            raise BadSitemapError(f"The sitemap's XML is broken at line {error.lineno}.") from None
        yield from reader.rows
        reader.rows.clear()


class _XmlReader:
    """Builds no tree, so memory does not grow with the sitemap."""

    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self._open: list[str] = []
        self._fields: dict[str, str] = {}
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = self._refuse_entity

    def _start(self, name: str, _: object) -> None:
        self._open.append(name.rpartition(":")[2])
        if self._open[0] not in {"urlset", "sitemapindex"}:
            raise BadSitemapError(NOT_A_SITEMAP)
        if len(self._open) > MAX_NESTING:
            raise BadSitemapError(f"The sitemap is nested more than {MAX_NESTING} levels deep.")

    def _characters(self, text: str) -> None:
        # An image's or a video's <loc> lies deeper.
        if len(self._open) == 3 and (name := self._open[-1]) in {"loc", "lastmod"}:
            self._fields[name] = (self._fields.get(name, "") + text)[: 2 * MAX_URL_LENGTH]

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if len(self._open) == 1:
            if url := self._fields.get("loc", "").strip():
                self.rows.append((url, name == "sitemap", self._fields.get("lastmod", "").strip()))
            self._fields.clear()

    def _refuse_entity(self, *_: object) -> None:
        raise BadSitemapError("The sitemap declares XML entities, which Kith does not expand.")

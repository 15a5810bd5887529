"""A reader for each kind of file, chosen by what the file holds and never by its name."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from bs4.dammit import EncodingDetector

from profiles.imports.formats import (
    archives,
    bookmarks_html,
    databases,
    json_exports,
    opml,
    tables,
    url_list,
)
from profiles.imports.formats.entries import UNKNOWN, Contents, Items, RefusedError

NAMES = {
    "bookmarks-html": "Bookmarks",
    "chrome-bookmarks": "Chrome bookmarks",
    "chrome-history": "Chrome history",
    "csv": "Table of links",
    "firefox-places": "Firefox history and bookmarks",
    "google-activity": "Google activity",
    "opml": "Feed list",
    "pinboard": "Pinboard bookmarks",
    "pocket": "Pocket list",
    "raindrop": "Raindrop bookmarks",
    "safari-export": "Safari history",
    "safari-history": "Safari history",
    "takeout": "Google Takeout history",
    "url-list": "List of addresses",
    "zip": "Archive",
}

HEAD_BYTES = 2**16


@contextmanager
def opened(path: Path) -> Iterator[Contents]:
    """Recognise a file from its start. Both this and reading its items may raise RefusedError."""
    with path.open("rb") as file:
        magic = file.read(len(databases.MAGIC))
        if magic == databases.MAGIC:
            with closing(databases.connect(path)) as database:
                yield databases.read(database)
        elif magic.startswith(archives.MAGIC):
            with archives.opened(path) as archive:
                yield Contents("zip", archives.read(archive, _read_member))
        else:
            yield _read_text(file)


def _read_member(file: IO[bytes]) -> Items:
    return _read_text(file).items


def _read_text(file: IO[bytes]) -> Contents:
    file.seek(0)
    start = file.read(HEAD_BYTES)
    unmarked, encoding = EncodingDetector.strip_byte_order_mark(start)
    file.seek(len(start) - len(unmarked))
    head = unmarked.decode(encoding or "utf-8", "replace").lstrip()
    if not head:
        raise RefusedError("The file is empty.")
    if head.startswith("<") and "<opml" in head:
        file.seek(0)  # XML declares its own encoding.
        return opml.read(file)
    stream = io.TextIOWrapper(file, encoding or "utf-8", "replace", newline="")
    if re.match(r'\{\s*("|\}|$)|\[\s*([\[\]{"\d]|null|$)', head):
        return json_exports.read(stream)
    if head.startswith("<"):
        return bookmarks_html.read(stream)
    if header := tables.find_header(head):
        return tables.read(stream, header)
    if url_list.recognises(head):
        return url_list.read(stream)
    raise RefusedError(UNKNOWN)

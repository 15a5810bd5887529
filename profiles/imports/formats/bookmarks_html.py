"""The HTML that browsers and bookmark services export, and any other page of links.

Its tags are never closed, so a tree would be thousands deep. It is read as a stream instead.
"""

import re
from html.entities import html5
from html.parser import HTMLParser
from typing import Any, TextIO

from profiles.imports import limits
from profiles.imports.formats import dates
from profiles.imports.formats.entries import (
    CUT_SHORT,
    Contents,
    Entry,
    Filing,
    Items,
    RefusedError,
    Remark,
    folder_path,
)

CHUNK_LENGTH = 2**20

_AMPERSAND = re.compile(r"&(?!#\d{1,8};|#[xX][0-9a-fA-F]{1,8};)(\w{1,32};)?")
_LINKDING_NOTES = re.compile(r"\[/?linkding-notes\]")
_LINKDING_ARCHIVED = "linkding:bookmarks.archived"
_STRUCTURE = {"a", "dd", "dl", "dt", "h1", "h3", "hr", "li", "ul"}


def read(stream: TextIO) -> Contents:
    return Contents("bookmarks-html", _entries(stream))


def _entries(stream: TextIO) -> Items:
    parser = _Parser()
    # Each chunk runs to the end of a line, so that no entity is split.
    while chunk := stream.read(CHUNK_LENGTH):
        chunk += stream.readline(limits.MAX_PIECE_LENGTH)
        parser.feed(_AMPERSAND.sub(_keep_literal, chunk))
        if len(parser.rawdata) > limits.MAX_PIECE_LENGTH:
            raise RefusedError(limits.PIECE_TOO_LARGE)
        yield from parser.entries[:-1]  # The last may yet get a title or a note.
        del parser.entries[:-1]
    if parser.rawdata.startswith("<") or parser.inside == "a":
        raise RefusedError(CUT_SHORT)
    parser.close()
    yield from parser.entries
    if parser.folders:
        yield Remark("The file's list of links is never closed, so it may have been cut short.")


def _keep_literal(ampersand: re.Match[str]) -> str:
    """Some exporters do not escape addresses, and the parser would make `®ion` of `&region`."""
    return ampersand[0] if ampersand[1] in html5 else f"&amp;{ampersand[1] or ''}"


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.folders: list[str] = []
        self.inside = ""  # The tag whose text is being gathered
        self._text: list[str] = []
        self._folder = ""
        self._heading = ""  # Names the next list
        self._follows_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or (tag == "p" and self.inside == "dd"):
            self.handle_data("\n")
        if tag not in _STRUCTURE or (tag == "a" and self.inside == "dd"):
            return
        self._finish_text()
        if tag == "a":
            self._start_link({name: value or "" for name, value in attrs})
        elif tag == "h3" or (tag == "dd" and self._follows_link):
            self.inside = tag
        elif tag == "dl":
            self.folders.append(self._heading)
            self._folder, self._heading = folder_path(self.folders), ""
        self._follows_link = self.inside == "a"

    def handle_endtag(self, tag: str) -> None:
        if tag in {self.inside, "dl", "body", "html"}:
            self._finish_text()
        if tag == "dl" and self.folders:
            self.folders.pop()
            self._folder = folder_path(self.folders)

    def handle_data(self, data: str) -> None:
        if self.inside:
            self._text.append(data)

    def set_cdata_mode(self, *args: Any, **kwargs: Any) -> None:
        """An unescaped `<script>` in a title must not turn the rest of the file into a script."""
        if not self.inside:
            super().set_cdata_mode(*args, **kwargs)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Older Pythons raise on an unknown `<![`, which browsers read as a comment."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def close(self) -> None:
        super().close()
        self._finish_text()

    def _start_link(self, attributes: dict[str, str]) -> None:
        if "href" not in attributes and "name" in attributes:
            return  # An anchor, not a link
        tags = [tag for tag in attributes.get("tags", "").split(",") if tag != _LINKDING_ARCHIVED]
        at = dates.from_unix(attributes.get("add_date") or attributes.get("time_added"))
        filing = Filing(self._folder, tags)
        self.entries.append(Entry(attributes.get("href", ""), "", at, filing, self.getpos()[0]))
        self.inside = "a"

    def _finish_text(self) -> None:
        gathered = "".join(self._text).strip()
        if self.inside == "h3":
            self._heading = gathered
        elif self.inside == "a":
            self.entries[-1].title = gathered
        elif self.inside == "dd" and (filing := self.entries[-1].filing):
            self.entries[-1].filing = filing._replace(note=_LINKDING_NOTES.sub("\n", gathered))
        self.inside, self._text = "", []

"""One address on each line."""

import re
from typing import TextIO

from profiles.imports.formats.entries import Contents, Entry, Filing, Items, lines_of

_ADDRESS_LINE = re.compile(r"(^|[\r\n])[^\S\r\n]{0,100}https?://", re.IGNORECASE)
_BEFORE_TITLE = re.compile(r"\t| \| ")


def recognises(head: str) -> bool:
    is_text = "\0" not in head and not head.startswith("%PDF")
    return is_text and bool(_ADDRESS_LINE.search(head))


def read(stream: TextIO) -> Contents:
    return Contents("url-list", _entries(stream))


def _entries(stream: TextIO) -> Items:
    for number, line in enumerate(map(str.strip, lines_of(stream)), 1):
        if line and not line.startswith("#"):
            url, *title = map(str.strip, _BEFORE_TITLE.split(line, maxsplit=1))
            fault = "The line is not just an address." if " " in url else ""
            yield Entry(url, "".join(title), filing=Filing(), line=number, fault=fault)

"""Feed lists. An outline with an address is an entry, and any other is a folder."""

from typing import IO, NoReturn
from xml.parsers import expat

from profiles.imports import limits
from profiles.imports.formats import dates
from profiles.imports.formats.entries import (
    CUT_SHORT,
    Contents,
    Entry,
    Filing,
    Items,
    RefusedError,
    folder_path,
)

_ADDRESSES = ["htmlurl", "url", "xmlurl"]  # The site is of more use than its feed.
_ENDED_EARLY = {
    expat.errors.codes[message]
    for message in [
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
    ]
}


def read(file: IO[bytes]) -> Contents:
    return Contents("opml", _entries(file))


def _entries(file: IO[bytes]) -> Items:
    document = file.read(limits.MAX_PIECE_LENGTH + 1)
    if len(document) > limits.MAX_PIECE_LENGTH:
        raise RefusedError(limits.PIECE_TOO_LARGE)
    outlines = _Outlines()
    try:
        outlines.parser.Parse(document.lstrip(), True)
    except expat.ExpatError as error:
        if error.code in _ENDED_EARLY:
            raise RefusedError(CUT_SHORT) from None
        raise RefusedError(
            f"Line {error.lineno:,} is not valid XML: {expat.ErrorString(error.code)}. "
            "The usual cause is an & that should be written &amp;."
        ) from None
    except (LookupError, ValueError):
        raise RefusedError("Kith cannot read this file's encoding. Save it as UTF-8.") from None
    yield from outlines.entries


class _Outlines:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.folders: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = lambda _: self.folders.pop()
        self.parser.EntityDeclHandler = self.parser.AttlistDeclHandler = self._refuse_declaration

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        values = {name.lower(): value.strip() for name, value in attributes.items()}
        name = values.get("text") or values.get("title", "")
        folder = folder_path(self.folders)
        self.folders.append(name)
        if tag == "outline" and not values.keys().isdisjoint(_ADDRESSES):
            url = next(filter(None, map(values.get, _ADDRESSES)), "")
            at = dates.from_rfc822(values.get("created"))
            filing = Filing(folder, note=values.get("description", ""))
            self.entries.append(Entry(url, name, at, filing, self.parser.CurrentLineNumber))

    def _refuse_declaration(self, *_: object) -> NoReturn:
        raise RefusedError("The file declares XML entities or defaults, which no feed list needs.")

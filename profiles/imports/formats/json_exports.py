"""The JSON of Google Takeout, Safari, Pinboard and Chrome's bookmarks."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from profiles.imports.formats import dates
from profiles.imports.formats.entries import (
    UNKNOWN,
    Contents,
    Entry,
    Filing,
    Items,
    RefusedError,
    folder_path,
    text,
)
from profiles.imports.formats.json_stream import JsonStream

Record = dict[str, Any]

ITEMS_TO_RECOGNISE = 20


def read(stream: TextIO) -> Contents:
    document = JsonStream(stream)
    return _read_list(document) if document.peek() == "[" else _read_object(document)


def _read_list(document: JsonStream) -> Contents:
    records = _records(document.items())
    first: list[Record] = []
    for record in islice(records, ITEMS_TO_RECOGNISE):
        first.append(record)
        if "href" in record:
            return Contents("pinboard", _all(document, _pinboard, chain(first, records)))
        if "header" in record and "time" in record:
            return Contents("google-activity", _all(document, _activity, chain(first, records)))
    raise RefusedError(UNKNOWN if first else "There are no links in this file.")


def _read_object(document: JsonStream) -> Contents:
    keys = document.keys()
    for key in keys:
        if key == "roots" and document.peek() == "{":
            roots = [root for root in document.value().values() if isinstance(root, dict)]
            return Contents("chrome-bookmarks", _all(document, _chrome_bookmarks, roots, keys))
        if key in ["Browser History", "history"] and document.peek() == "[":
            name = "safari-export" if key == "history" else "takeout"
            return Contents(name, _all(document, _visit, _records(document.items()), keys))
        document.skip()
    raise RefusedError(UNKNOWN)


def _all(
    document: JsonStream,
    read_one: Callable[[Record], Items],
    records: Iterable[Record],
    later_keys: Iterable[str] = (),
) -> Items:
    for record in records:
        yield from read_one(record)
    for _ in later_keys:
        document.skip()
    document.finish()


def _records(items: Iterable[object]) -> Iterator[Record]:
    """An item that is no object is reported as any other without an address is."""
    return (item if isinstance(item, dict) else {} for item in items)


def _visit(record: Record) -> Items:
    is_frame = text(record.get("page_transition")).endswith("_SUBFRAME")
    if not is_frame and not record.get("destination_url"):  # Safari's mark of a redirect
        at = dates.from_unix(record.get("time_usec"))
        yield Entry(text(record.get("url")), text(record.get("title")), at)


def _activity(record: Record) -> Items:
    title = text(record.get("title")).removeprefix("Visited ")
    yield Entry(text(record.get("titleUrl")), title, dates.from_iso(record.get("time")))


def _pinboard(record: Record) -> Items:
    filing = Filing(tags=text(record.get("tags")).split(), note=text(record.get("extended")))
    at = dates.from_iso(record.get("time"))
    yield Entry(text(record.get("href")), text(record.get("description")), at, filing)


def _chrome_bookmarks(node: Record, folders: tuple[str, ...] = ()) -> Items:
    name, folder = text(node.get("name")), folder_path(folders)
    if isinstance(node.get("children"), list):
        for child in _records(node["children"]):
            yield from _chrome_bookmarks(child, (*folders, name))
    elif node.get("type") != "folder":
        at = dates.from_chrome(node.get("date_added"))
        yield Entry(text(node.get("url")), name, at, Filing(folder))

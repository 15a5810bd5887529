"""The SQLite files of Chrome and its relatives, Firefox and Safari.

Visits are read page by page, newest first, so that each page is checked and written once.
"""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from profiles.imports import limits
from profiles.imports.formats import dates
from profiles.imports.formats.entries import (
    Contents,
    Entry,
    Filing,
    Items,
    RefusedError,
    folder_path,
    text,
)

MAGIC = b"SQLite format 3\0"
STEPS_PER_BYTE = 20  # Reading a browser's file takes about one.

# The low byte is the kind of visit: 3 and 4 are frames, and 10 is made up for a search keyword.
# A redirect's hop starts or continues a chain (0xD0000000) without ending it (0x20000000).
# Chrome keeps some pages for longer than their visits.
_CHROME = """
    SELECT url, title, time FROM (
        SELECT urls.id, urls.url, title, visit_time AS time
        FROM visits JOIN urls ON urls.id = visits.url
        WHERE hidden IS NOT 1 AND ifnull(transition, 0) & 0xFF NOT IN (3, 4, 10)
            AND (transition & 0x20000000 OR NOT ifnull(transition, 0) & 0xD0000000)
        UNION ALL
        SELECT id, url, title, last_visit_time FROM urls
        WHERE hidden IS NOT 1 AND id NOT IN (SELECT url FROM visits WHERE url NOT NULL)
    ) ORDER BY id, time DESC
"""
# Visits of type 4 and 8 are to frames.
_FIREFOX_VISITS = """
    SELECT url, title, visit_date
    FROM moz_historyvisits JOIN moz_places ON moz_places.id = place_id
    WHERE hidden IS NOT 1 AND ifnull(visit_type, 1) NOT IN (4, 8)
    ORDER BY place_id, visit_date DESC
"""
_FIREFOX_FOLDERS = "SELECT id, parent, title, guid FROM moz_bookmarks WHERE type = 2"
_FIREFOX_LINKS = """
    SELECT fk, parent, url, coalesce(nullif(mark.title, ''), place.title), dateAdded
    FROM moz_bookmarks AS mark LEFT JOIN moz_places AS place ON place.id = fk
    WHERE type = 1 ORDER BY mark.id
"""
_FIREFOX_ROOTS = {
    "menu________": "Bookmarks Menu",
    "toolbar_____": "Bookmarks Toolbar",
    "unfiled_____": "Other Bookmarks",
    "mobile______": "Mobile Bookmarks",
}
_SAFARI = """
    SELECT url, title, visit_time
    FROM history_visits JOIN history_items ON history_items.id = history_item
    WHERE redirect_destination IS NULL ORDER BY history_item, visit_time DESC
"""


@contextmanager
def with_latest_visits(path: Path, scratch: Path) -> Iterator[Path]:
    """The file, or a copy that includes what the browser has left in a log beside it."""
    log = path.with_name(f"{path.name}-wal")
    if not log.is_file() or max(path.stat().st_size, log.stat().st_size) > limits.MAX_FILE_BYTES:
        yield path
        return
    with TemporaryDirectory(dir=scratch) as folder:
        copy = shutil.copyfile(path, Path(folder, path.name))
        shutil.copyfile(log, Path(folder, log.name))
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Reading will name any damage.
        yield copy


def connect(path: Path) -> sqlite3.Connection:
    # Immutable, since the file may be in WAL mode and yet have come without its log.
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)
    database.text_factory = lambda data: data.decode(errors="replace")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_PIECE_LENGTH)
    # A file made for the purpose can make a join run for ever.
    steps, allowed = count(step=10_000), STEPS_PER_BYTE * path.stat().st_size
    database.set_progress_handler(lambda: next(steps) > allowed, 10_000)
    return database


def read(database: sqlite3.Connection) -> Contents:
    stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
    tables = {name for (name,) in _rows(database, stored)}
    if {"urls", "visits"} <= tables:
        return Contents("chrome-history", _visits(database, _CHROME, dates.from_chrome))
    if {"moz_places", "moz_historyvisits"} <= tables:
        return Contents("firefox-places", _firefox(database, "moz_bookmarks" in tables))
    if {"history_items", "history_visits"} <= tables:
        return Contents("safari-history", _visits(database, _SAFARI, dates.from_safari))
    raise RefusedError("This is a database, but not the history of Chrome, Firefox or Safari.")


def _rows(database: sqlite3.Connection, query: str) -> Iterator[Any]:
    try:
        cursor = database.execute(query)
        while rows := cursor.fetchmany(10):
            yield from rows
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if str(error).startswith("no such column"):
            raise RefusedError(f"Kith does not know this version's tables ({error}).") from None
        raise RefusedError(
            "The database is cut short or damaged. Quit the browser, and copy the file again."
        ) from None


def _visits(database: sqlite3.Connection, query: str, clock: dates.Clock) -> Items:
    for url, title, time in _rows(database, query):
        yield Entry(text(url), text(title), clock(time))


def _firefox(database: sqlite3.Connection, has_bookmarks: bool) -> Items:
    if has_bookmarks:
        yield from _firefox_bookmarks(database)
    yield from _visits(database, _FIREFOX_VISITS, dates.from_unix)


def _firefox_bookmarks(database: sqlite3.Connection) -> Items:
    folders = {row[0]: row[1:] for row in _rows(database, _FIREFOX_FOLDERS)}

    def path_of(folder: int) -> str:
        names: list[str] = []
        while folder in folders and len(names) <= limits.MAX_FOLDER_DEPTH:
            folder, title, guid = folders[folder]
            names.append(_FIREFOX_ROOTS.get(guid) or text(title))
        return folder_path(names[::-1])

    # A tag is a folder under a special root, and its children are the pages that have the tag.
    tag_roots = {pk for pk, (_, _, guid) in folders.items() if guid == "tags________"}
    tag_names = {pk: text(name) for pk, (parent, name, _) in folders.items() if parent in tag_roots}
    tags = defaultdict(list)
    for place, parent, *_ in _rows(database, _FIREFOX_LINKS):
        if parent in tag_names:
            tags[place].append(tag_names[parent])
    for place, parent, url, title, added in _rows(database, _FIREFOX_LINKS):
        if parent not in tag_names:
            filing = Filing(path_of(parent), tags.get(place, []))
            yield Entry(text(url), text(title), dates.from_unix(added), filing)

"""CSV from Pocket and Raindrop, and any other table with a `url` column."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO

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
    lines_of,
)

LINES_ABOVE_HEADER = 20

_STRAY_QUOTE = (
    "A quote is never closed, so the lines after it were read one by one. "
    "The file may have been edited or cut short."
)

csv.field_size_limit(limits.MAX_PIECE_LENGTH)


class Header(NamedTuple):
    line: str
    delimiter: str
    columns: list[str]


def find_header(head: str) -> Header | None:
    """A spreadsheet may have changed the delimiter, or put a title above the header."""
    for line in islice(io.StringIO(head, newline=""), LINES_ABOVE_HEADER):
        if line.lstrip().lower().startswith(("http:", "https:")):
            break
        # A lone column gets the tab, so that a comma stays part of its address.
        for delimiter in "\t,;|" if "://" not in line else "":
            columns = _names(_cells(line, delimiter))
            if "url" in columns:
                return Header(line.strip(), delimiter, columns)
    return None


def read(stream: TextIO, header: Header) -> Contents:
    if any("password" in column for column in header.columns):
        raise RefusedError("This file holds passwords, so Kith will not read it.")
    if "time_added" in header.columns:
        return Contents("pocket", _entries(stream, header))
    return Contents("raindrop" if "created" in header.columns else "csv", _entries(stream, header))


def _entries(stream: TextIO, header: Header) -> Items:
    lines = lines_of(stream)
    line = 1 + next(number for number, text in enumerate(lines, 1) if text.strip() == header.line)
    try:
        for cells, raw in _rows(lines, header.delimiter):
            rows = [cells]
            if not raw[-1] and len(raw) == 2:
                raise RefusedError(f"A quote on line {line:,} is never closed. {CUT_SHORT}")
            if len(raw) > 1 and not _is_well_quoted(raw, header.delimiter):
                yield Remark(_STRAY_QUOTE)
                rows = [_cells(text, header.delimiter) for text in raw]
            for offset, row in enumerate(rows):
                if any(map(str.strip, row)) and not _repeats(header, row):
                    yield from _read_row(header, row, line + offset)
            line += len(raw)
    except csv.Error:
        raise RefusedError(limits.PIECE_TOO_LARGE) from None


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row with its lines. Those end in an empty one if the file ended inside a quote."""
    raw: list[str] = []

    def noted() -> Iterator[str]:
        for text in lines:
            raw.append(text)
            yield text
        raw.append("")

    for cells in csv.reader(noted(), delimiter=delimiter, skipinitialspace=True):
        yield cells, raw.copy()
        raw.clear()


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _is_well_quoted(lines: list[str], delimiter: str) -> bool:
    """Tells a cell with line breaks from a stray quote, which would swallow the rows after it."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end have their header again."""
    return _names(cells) == header.columns


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[ -]", "_", cell.strip().lower()) for cell in cells]


def _read_row(header: Header, cells: list[str], line: int) -> Items:
    row = dict(zip(header.columns, map(str.strip, cells), strict=False))
    date = row.get("time_added") or row.get("created")
    at = dates.from_iso(date) or dates.from_unix(date)
    if date and date != "0" and at is None:
        yield Remark(
            "Some dates could not be read, so those pages have none. "
            "Dates must be written like 2025-03-01, or as seconds since 1970."
        )
    folder = row.get("folder", "")
    filing = Filing(
        "" if folder == "Unsorted" else folder_path(folder.split("/", limits.MAX_FOLDER_DEPTH - 1)),
        row.get("tags", "").split("|" if "time_added" in row else ","),
        row.get("note") or row.get("excerpt") or row.get("description", ""),
    )
    # A row that ends with its address may have lost the rest of it.
    is_cut = len(cells) == header.columns.index("url") + 1 < len(header.columns)
    fault = "The row is cut short." if is_cut else ""
    yield Entry(row.get("url", ""), row.get("title", ""), at, filing, line, fault)

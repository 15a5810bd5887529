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

csv.field_size_limit(limits.MAX_PIECE_LENGTH)


class Header(NamedTuple):
    line: str
    delimiter: str
    columns: list[str]


def find_header(head: str) -> Header | None:
    """A spreadsheet may have changed the delimiter, or put a title above the header."""
    for line in islice(io.StringIO(head, newline=""), LINES_ABOVE_HEADER):
        for delimiter in ",;\t|" if "://" not in line else "":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = [re.sub(r"[ -]", "_", cell.strip().lower()) for cell in cells]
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
    above = next(number for number, line in enumerate(lines, 1) if line.strip() == header.line)
    reached_end = False

    def watched_lines() -> Iterator[str]:
        nonlocal reached_end
        yield from lines
        reached_end = True

    rows = csv.reader(watched_lines(), delimiter=header.delimiter, skipinitialspace=True)
    line = above + 1
    try:
        for cells in rows:
            if reached_end:  # Only an open quote makes the reader look past a row's last line.
                raise RefusedError(f"A quote on line {line:,} is never closed. {CUT_SHORT}")
            if any(map(str.strip, cells)) and not _repeats(header, cells):
                yield from _read_row(header, cells, line)
            line = above + rows.line_num + 1
    except csv.Error:
        raise RefusedError(limits.PIECE_TOO_LARGE) from None


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end have their header again."""
    return [cell.strip().lower() for cell in cells] == header.columns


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

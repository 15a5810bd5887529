"""The file: gzipped JSON Lines. A header, each table's heading and then its rows, and an end."""

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal
from uuid import UUID

from django.core.management import CommandError
from pydantic import BaseModel

END: dict[str, Any] = {"end": True}
MAX_HEADER_BYTES = 2**16


class Header(BaseModel):
    kith_backup: Literal[1] = 1
    migrations: list[tuple[str, str]]  # The latest of each app: the shape of the tables
    secret_key: str


@dataclass(frozen=True)
class Table:
    model: str
    columns: list[str]
    rows: Iterable[Any]


def write(path: Path, header: Header, tables: Iterable[Table]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.open(file, "wt", compresslevel=3, encoding="ascii") as lines:
                lines.writelines(f"{encode(item)}\n" for item in _items(header, tables))
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_header(path: Path) -> Header:
    try:
        with gzip.open(path) as lines:
            return Header.model_validate_json(lines.readline(MAX_HEADER_BYTES))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise CommandError(f"{path} is not a Kith backup, or is damaged.") from None


def read_tables(path: Path) -> Iterator[Table]:
    """Read each table's rows before asking for the next. Damage may show only at the end."""
    items = _read_items(path)
    heading = next(items, END)

    def rows() -> Iterator[Any]:
        nonlocal heading
        heading = END
        for item in items:
            if isinstance(item, dict):
                heading = item
                return
            yield item

    while heading != END:
        yield Table(heading["model"], heading["columns"], rows())


def _items(header: Header, tables: Iterable[Table]) -> Iterator[object]:
    yield header.model_dump()
    for table in tables:
        yield {"model": table.model, "columns": table.columns}
        yield from table.rows
    yield END


def _read_items(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) as lines:
            lines.readline()
            for item in map(json.loads, lines):
                if item == END and not lines.read(1):  # Reading on makes gzip check its sum.
                    return
                yield item
        raise EOFError
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise CommandError(f"{path} is damaged or cut short. Nothing was changed.") from None


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")

"""Reading a click log: JSON Lines of `t, member, query, url, title`, gzipped or not."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count

import pydantic
from django.utils import timezone

from community.models.observations import MAX_QUERY_LENGTH
from pages.addresses import BadAddressError
from pages.hits import Hit
from pages.text.plain import one_line

MAX_LINE_LENGTH = 100_000
EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
_GZIP_MAGIC = b"\x1f\x8b"


class BadLogError(Exception):
    """The rest of the file cannot be read. The message is fit to show."""


@dataclass(frozen=True, slots=True)
class Click:
    line: int
    at: datetime
    member: str
    query: str
    hit: Hit


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int
    reason: str  # Never quotes the line, whose query or address may be private.


class _Line(pydantic.BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    t: datetime
    member: str
    query: str
    url: str
    title: str | None = None


def read_log(file: io.BufferedReader) -> Iterator[Click | Skipped]:
    stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
    latest = timezone.now() + timedelta(days=1)
    number = 1
    try:
        text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape")
        for number in count(1):
            line = text.readline(MAX_LINE_LENGTH)
            if not line:
                return
            if _is_cut(line):
                while _is_cut(text.readline(MAX_LINE_LENGTH)):
                    pass
                yield Skipped(number, f"It is longer than {MAX_LINE_LENGTH:,} characters.")
            # Files that were joined may each have begun with a byte order mark.
            elif line := line.lstrip("\ufeff").strip():
                yield _parse(number, line, latest)
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError):
        raise BadLogError(f"The file is damaged or cut short at line {number:,}.") from None


def _is_cut(line: str) -> bool:
    return len(line) == MAX_LINE_LENGTH and not line.endswith("\n")


def _parse(number: int, line: str, latest: datetime) -> Click | Skipped:
    try:
        fields = _Line.model_validate_json(line.encode())
        hit = _hit(fields.url, fields.title or "")
    except UnicodeEncodeError:
        return Skipped(number, "It is not UTF-8. Save the file as UTF-8.")
    except pydantic.ValidationError as error:
        return Skipped(number, _explain(error))
    except BadAddressError as error:
        return Skipped(number, str(error))
    at = fields.t if fields.t.tzinfo else fields.t.replace(tzinfo=UTC)
    if not EARLIEST <= at <= latest:
        return Skipped(number, f"Its time is in the future, or before {EARLIEST.year}.")
    query = one_line(fields.query, MAX_QUERY_LENGTH + 1)
    if not 0 < len(query) <= MAX_QUERY_LENGTH:
        return Skipped(number, f"Its query must have 1 to {MAX_QUERY_LENGTH} characters.")
    return Click(number, at.astimezone(UTC), fields.member, query, hit)


_hit = lru_cache(maxsize=20_000)(Hit.clean)


def _explain(error: pydantic.ValidationError) -> str:
    problem = error.errors()[0]
    match problem["type"], problem["loc"]:
        case _, ():
            return "It is not one whole JSON object."
        case "missing", (field,):
            return f"It has no {field!r}."
        case _, ("t",):
            return "Its 't' is not a time like 2024-05-31T09:30:00Z, or a Unix time."
    return f"Its {problem['loc'][0]!r} is not text."

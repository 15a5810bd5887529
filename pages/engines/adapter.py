"""What an adapter is, and the few helpers that adapters share."""

import html
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from pages.addresses import parse_address
from pages.engines import errors

_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
_HIGHLIGHT = re.compile(r"</?(b|em|i|mark|span|strong|su[bp])(\s[^<>]*)?>")


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    page: int = 1
    time_range: str = ""  # day, week, month or year
    language: str = ""  # Such as de or pt-BR
    safe_search: str = "moderate"  # off, moderate or strict

    @property
    def bare_language(self) -> str:
        return self.language.partition("-")[0].lower()

    @property
    def start(self) -> datetime | None:
        """When the time range begins."""
        days = _DAYS.get(self.time_range)
        return datetime.now(UTC) - timedelta(days=days) if days else None

    @property
    def since(self) -> str:
        """The first day of the time range in ISO form, or nothing."""
        return start.date().isoformat() if (start := self.start) else ""


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    """A GET, or with `json` a POST. Empty parameters and headers are left out."""

    url: str
    parameters: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    json: Mapping[str, str | int] | None = None


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @cached_property
    def data(self) -> Any:
        """The body as JSON, or None if it is not."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def require_success(self) -> None:
        """Raise what the status usually means. An adapter deals with its service's own first."""
        if self.status in {400, 413, 414, 422}:
            raise errors.QueryRefusedError(errors.REFUSED)
        if self.status == 402:
            raise errors.OutageError(errors.NO_CREDIT)
        if self.status == 429:
            wait = self.headers.get("Retry-After", "")
            raise errors.OutageError(errors.TOO_MANY, float(wait) if wait.isdecimal() else None)
        if self.status in {401, 403}:
            # Not an outage for certain: a firewall in front may have disliked the query.
            raise errors.EngineError("It did not let Kith in.")
        if self.status != 200:
            raise errors.EngineError(f"It answered with status {self.status}.")
        if not isinstance(self.data, dict):
            raise errors.EngineError(errors.UNREADABLE)


class Found(NamedTuple):
    """A result as an engine gave it: plain text, but not yet checked."""

    url: str
    title: str
    snippet: str


@dataclass(frozen=True)
class Adapter(ABC):
    """One kind of search service. Raises ValueError, fit to show, if it is set up wrongly."""

    label: ClassVar[str]
    default_url: ClassVar[str] = ""
    needs_url: ClassVar[bool] = False
    needs_key: ClassVar[bool] = False
    takes_key: ClassVar[bool] = False  # Whether `kind=value` gives a key, and not an address
    last_page: ClassVar[int] = 50
    covers_the_web: ClassVar[bool] = True
    is_metered: ClassVar[bool] = False
    may_store: ClassVar[bool] = True  # Whether its terms let Kith keep titles and snippets
    damages_addresses: ClassVar[bool] = False

    url: str = ""
    key: str = field(default="", repr=False)
    username: str = ""

    def __post_init__(self) -> None:
        if self.needs_url and not self.url:
            raise ValueError(f"{self.label} needs an address.")
        if self.needs_key and not self.key:
            raise ValueError(f"{self.label} needs a key.")
        if self.url and re.search(r"[?#]|//[^/]*@", parse_address(self.url).url):
            raise ValueError("The address must have no query, user name or password in it.")
        if not re.fullmatch(r"[ -~]*", self.key + self.username):
            raise ValueError("A key or user name may hold only printable ASCII characters.")

    @property
    def base(self) -> str:
        return (self.url or self.default_url).rstrip("/")


class HttpAdapter(Adapter):
    """Does no I/O: it only builds a request and reads the reply."""

    @abstractmethod
    def request_for(self, query: Query) -> Request: ...

    @abstractmethod
    def parse(self, reply: Reply, query: Query) -> Iterable[Found]:
        """The results, best first. Raises EngineError."""


class LibraryAdapter(Adapter):
    """For a library that does its own I/O. It is called in a thread."""

    @abstractmethod
    def search(self, query: Query) -> list[Found]: ...


def value_at(data: Any, *path: str) -> Any:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *path: str) -> str:
    value = value_at(data, *path)
    return str(value) if isinstance(value, str | int) else ""


def list_at(data: Any, *path: str) -> list[Any]:
    value = value_at(data, *path)
    return value if isinstance(value, list) else []


def without_highlights(markup: str) -> str:
    """A snippet as text. Other tags stay, for they may be what the page is about."""
    return html.unescape(_HIGHLIGHT.sub("", markup))

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, Generic, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser

from kith.live.events import Ids

MemberT = TypeVar("MemberT", bound=AbstractBaseUser)
T = TypeVar("T")

_shared_reads: ContextVar[dict[object, Any]] = ContextVar("shared_reads")


class Watch(ABC, Generic[MemberT]):
    """One live region of one member's open page, listed in `settings.LIVE_WATCHES`.

    Events only say when to look again. The region is rendered afresh from the database, so it
    can show nothing that a reload would not.
    """

    def __init__(self, member: MemberT, key: str) -> None:
        self.member = member
        self.key = key  # Comes from the browser: trust it as little as a URL.

    @abstractmethod
    def topics(self) -> list[str]:
        """The topics to follow. Raises ObjectDoesNotExist if the member may not watch this."""

    def is_affected_by(self, events: list[Ids]) -> bool:
        return True

    @abstractmethod
    def render(self) -> str:
        """The region's HTML."""


def shared_by_watches(read: Callable[[int], T]) -> Callable[[int], T]:
    """For a read behind `is_affected_by`: it is made once for an event, not once for each page."""

    @wraps(read)
    def read_once(pk: int) -> T:
        known: dict[object, T] = _shared_reads.get({})
        if (read, pk) not in known:
            known[read, pk] = read(pk)
        return known[read, pk]

    return read_once


@contextmanager
def sharing_reads() -> Iterator[None]:
    token = _shared_reads.set({})
    try:
        yield
    finally:
        _shared_reads.reset(token)

"""Long work in short transactions, since SQLite has one write lock and every search needs it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction

from community.models import Member
from kith.database import lock

T = TypeVar("T")

SMALLEST_BATCH, LARGEST_BATCH = 25, 2000
SECONDS_WHEN_ALONE = 0.1
SECONDS_IN_COMPANY = 0.006
PAUSE_PER_SECOND_HELD = 1.5
COMPANY_LINGERS_SECONDS = 5


class Pace:
    """Sizes batches by how long they hold the lock, and pauses while others are writing."""

    def __init__(self, member_id: int, *, is_brief: bool = False) -> None:
        """Brief work hurries even in company: it is better over than drawn out."""
        self._member_id, self._is_brief = member_id, is_brief
        self.size = 2 * SMALLEST_BATCH
        self._others_commits = _commits_by_others()
        self._company_at = -math.inf
        self._free_until = -math.inf  # Preparing the next batch counts towards the pause.

    def batches(self, items: Iterator[T]) -> Iterator[list[T]]:
        while batch := list(islice(items, self.size)):
            yield batch

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A transaction for one batch."""
        # SQLite has no queue: a waiting writer polls, and gets in only if it finds the lock free.
        time.sleep(max(0, self._free_until - time.monotonic()))
        with transaction.atomic():
            lock(Member, self._member_id)
            start = time.perf_counter()
            yield
        held = time.perf_counter() - start
        in_company = not self._is_brief and self._has_company()
        allowed = SECONDS_IN_COMPANY if in_company else SECONDS_WHEN_ALONE
        fitting = int(self.size * min(2, allowed / held))
        self.size = min(max(fitting, SMALLEST_BATCH), LARGEST_BATCH)
        self._free_until = time.monotonic() + held * (PAUSE_PER_SECOND_HELD if in_company else 0.1)

    def _has_company(self) -> bool:
        if (commits := _commits_by_others()) != self._others_commits:
            self._others_commits, self._company_at = commits, time.monotonic()
        return time.monotonic() - self._company_at < COMPANY_LINGERS_SECONDS


def _commits_by_others() -> int:
    if connection.vendor != "sqlite":
        return 0  # Writers to different rows do not wait for one another.
    with connection.cursor() as cursor:
        return int(cursor.execute("PRAGMA data_version").fetchone()[0])

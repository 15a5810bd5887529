"""How each engine has been doing, and whether it is paused. Kept in Django's cache."""

import statistics
import time
import zlib
from dataclasses import dataclass, field

from django.core.cache import cache

from pages.engines import errors
from pages.engines.configuration import Engine

FAILURES_TO_PAUSE = 3
FAILURES_TO_BE_DOWN = 5
FIRST_PAUSE_SECONDS = 10
MAX_PAUSE_SECONDS = 5 * 60
MAX_REQUESTED_PAUSE_SECONDS = 60 * 60
LATENCIES_KEPT = 20


@dataclass
class Health:
    error: str = ""  # The latest, if there has been no answer since
    # Of the searches that have failed since then. A repeated search is only one piece of evidence.
    failures: set[int] = field(default_factory=set)
    pauses: int = 0
    paused_until: float = 0
    latencies: list[float] = field(default_factory=list)

    @property
    def is_paused(self) -> bool:
        return time.time() < self.paused_until

    @property
    def is_down(self) -> bool:
        """Failing, and for more than a moment."""
        return (
            self.pauses > 1
            or self.paused_until > time.time() + MAX_PAUSE_SECONDS
            or len(self.failures) >= FAILURES_TO_BE_DOWN
        )

    @property
    def median_seconds(self) -> float | None:
        return statistics.median(self.latencies) if self.latencies else None


def health_of(engine: Engine) -> Health:
    health: Health = cache.get(_key(engine)) or Health()
    return health


def record_answer(engine: Engine, seconds: float) -> None:
    latencies = [*health_of(engine).latencies, seconds][-LATENCIES_KEPT:]
    cache.set(_key(engine), Health(latencies=latencies), None)


def record_failure(engine: Engine, error: errors.EngineError, text: str) -> None:
    health = health_of(engine)
    # Searches that were under way when a pause began do not lengthen it.
    if isinstance(error, errors.QueryRefusedError) or health.is_paused:
        return
    health.error = str(error)
    # One byte tells searches apart, and tells nothing about them.
    health.failures.add(zlib.crc32(text.encode(errors="replace")) % 256)
    if seconds := _pause_for(error, health):
        health.pauses += 1
        health.paused_until = time.time() + seconds
    cache.set(_key(engine), health, None)


def _pause_for(error: errors.EngineError, health: Health) -> float:
    if isinstance(error, errors.OutageError):
        if error.retry_after:
            return min(error.retry_after, MAX_REQUESTED_PAUSE_SECONDS)
    elif isinstance(error, errors.EmptyOrBlockedError) or len(health.failures) < FAILURES_TO_PAUSE:
        return 0
    return min(FIRST_PAUSE_SECONDS << health.pauses, MAX_PAUSE_SECONDS)


def _key(engine: Engine) -> str:
    return f"engine-health:{engine.id}"

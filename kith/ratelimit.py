import time

from django.core.cache import cache


class RateLimitedError(Exception):
    """Too many requests. The message is fit to show."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def spend(what: str, who: object, *, limit: int, seconds: int = 60) -> None:
    """Count one of `what` (a plural noun) against `who`. A limit of 0 means none."""
    if not limit:
        return
    window, elapsed = divmod(int(time.time()), seconds)
    key = f"rate:{what.replace(' ', '-')}:{who}:{window}"
    if _count(key, 2 * seconds) > limit:
        wait = seconds - elapsed
        span = "a minute" if seconds == 60 else f"{seconds // 60} minutes"
        raise RateLimitedError(
            f"That is more than {limit} {what} in {span}. Try again in {wait} seconds.", wait
        )


def _count(key: str, seconds: int) -> int:
    try:
        return cache.incr(key)
    except ValueError:  # The first of its window, unless another process gets there before us.
        return 1 if cache.add(key, 1, seconds) else _count(key, seconds)

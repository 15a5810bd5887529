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
    cache.add(key, 0, timeout=2 * seconds)
    if cache.incr(key) > limit:
        wait = seconds - elapsed
        span = "a minute" if seconds == 60 else f"{seconds // 60} minutes"
        raise RateLimitedError(
            f"That is more than {limit} {what} in {span}. Try again in {wait} seconds.", wait
        )

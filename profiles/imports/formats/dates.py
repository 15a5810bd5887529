"""The formats' clocks. A value that is missing or absurd gives None, and costs only the date."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import wraps
from typing import Any

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CHROME_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
SAFARI_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
WEB_BEGAN = datetime(1990, 1, 1, tzinfo=UTC)
CLOCK_ERROR = timedelta(days=366)

Clock = Callable[[object], datetime | None]


def _plausible(convert: Callable[[Any], datetime]) -> Clock:
    @wraps(convert)
    def checked(value: object) -> datetime | None:
        if not value:
            return None
        try:
            moment = convert(value)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ArithmeticError, AttributeError, TypeError, ValueError):
            return None
        return moment if WEB_BEGAN < moment < datetime.now(UTC) + CLOCK_ERROR else None

    return checked


@_plausible
def from_unix(value: Any) -> datetime:
    """Exporters count in seconds, or in milli-, micro- or nanoseconds. The size tells which."""
    count = float(value)
    per_second = next((unit for unit in [1, 1e3, 1e6] if count < 1e11 * unit), 1e9)
    return UNIX_EPOCH + timedelta(microseconds=count * (1e6 / per_second))


@_plausible
def from_chrome(value: Any) -> datetime:
    return CHROME_EPOCH + timedelta(microseconds=int(value))


@_plausible
def from_safari(value: Any) -> datetime:
    return SAFARI_EPOCH + timedelta(seconds=value)


@_plausible
def from_iso(value: Any) -> datetime:
    return datetime.fromisoformat(value.strip())


@_plausible
def from_rfc822(value: Any) -> datetime:
    return parsedate_to_datetime(value)

"""The backups that embedded mode takes by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from kith.backup.saving import back_up

CHECK_EVERY = timedelta(hours=1)
KEEP = timedelta(days=7)  # Members are promised this, under "What colleagues can see".


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def take_nightly() -> None:
    """At the first chance after midnight UTC, so that a laptop that sleeps gets one too."""
    name = f"nightly-{timezone.now():%Y-%m-%d}"
    if not any(folder().glob(f"{name}*.gz")):
        _take(name)


@contextmanager
def taken_before(*, upgrade: bool) -> Iterator[None]:
    """One backup for an upgrade, however often it fails and the server is started again."""
    under_way = Path(settings.DATA_DIR, "upgrading")
    if upgrade and not under_way.exists():
        _take(f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}")
        under_way.touch()
    yield
    under_way.unlink(missing_ok=True)


def expire() -> None:
    too_old = (timezone.now() - KEEP + CHECK_EVERY).timestamp()
    for path in [*folder().glob("nightly-*"), *folder().glob("before-upgrade-*")]:
        if path.stat().st_mtime < too_old:
            path.unlink()


def _take(name: str) -> None:
    folder().mkdir(mode=0o700, exist_ok=True)
    back_up(folder() / f"{name}.jsonl.gz")

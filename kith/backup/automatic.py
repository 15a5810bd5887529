"""The backups that embedded mode takes by itself."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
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


def take_if_migrating() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations and executor.migration_plan(loader.graph.leaf_nodes()):
        _take(f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}")


def expire() -> None:
    too_old = (timezone.now() - KEEP + CHECK_EVERY).timestamp()
    for path in [*folder().glob("nightly-*"), *folder().glob("before-upgrade-*")]:
        if path.stat().st_mtime < too_old:
            path.unlink()


def _take(name: str) -> None:
    folder().mkdir(mode=0o700, exist_ok=True)
    back_up(folder() / f"{name}.jsonl.gz")

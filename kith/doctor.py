"""The checks of `kith doctor`. The apps add theirs to `settings.DOCTOR_CHECKS`."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from kith import versions
from kith.backup import automatic
from kith.models import Job, Worker
from kith.options import is_local

LOW_DISK_BYTES = 2**28
STALE_BACKUP_SECONDS = 2 * 24 * 60 * 60


@dataclass(frozen=True)
class Finding:
    subject: str
    state: str
    remedy: str = ""  # Empty if all is well


def address() -> Iterator[Finding]:
    if settings.BASE_URL.startswith("https:") and not settings.PROXIES:
        yield Finding(
            "Settings",
            "No proxy is trusted, so sign-in limits treat all members as one visitor.",
            "Set KITH_PROXIES to your HTTPS proxy's address, such as 127.0.0.1.",
        )
    elif settings.BASE_URL.startswith("https:") or is_local(settings.BASE_URL):
        yield Finding("Settings", f"Kith's address is {settings.BASE_URL}.")
    else:
        yield Finding(
            "Settings",
            f"Passwords and searches travel to {settings.BASE_URL} unencrypted.",
            "Put Kith behind an HTTPS proxy, as docs/hosting.md shows, and set KITH_BASE_URL.",
        )


def data_folder() -> Iterator[Finding]:
    folder = settings.DATA_DIR
    free = shutil.disk_usage(folder).free
    if folder.stat().st_mode & 0o077:
        yield Finding("Data", f"Other users can reach {folder}.", f"Run: chmod 700 {folder}")
    if free < LOW_DISK_BYTES:
        yield Finding("Data", f"{folder} has only {free // 2**20} MB free.", "Make room there.")
    else:
        yield Finding("Data", f"{folder} has {free / 2**30:.1f} GB free.")


def database() -> Iterator[Finding]:
    """Raises if the database is of no use to the checks that follow."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            if cursor.fetchone() != ("ok",):
                raise CommandError("The database is damaged. Use `kith restore FILE --force`.")
    if versions.is_outdated():
        raise CommandError("The database is older than this Kith. Restart `kith serve`.")
    yield Finding("Database", f"{connection.display_name} is up to date.")


def redis() -> Iterator[Finding]:
    if not settings.IS_SCALED:
        return
    from redis import Redis, RedisError

    try:
        Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2).ping()
    except RedisError as error:
        remedy = "Start it, or mend KITH_REDIS_URL. Background work waits for it."
        yield Finding("Redis", f"It does not answer: {error}", remedy)
    else:
        yield Finding("Redis", "It answers.")


def worker() -> Iterator[Finding]:
    pending = Job.objects.pending().count()
    if alive := Worker.objects.alive().count():
        yield Finding("Worker", f"Running: {alive}. Jobs due: {pending}.")
    else:
        command = "kith worker" if settings.IS_SCALED else "kith serve"
        yield Finding("Worker", f"None is running. Jobs due: {pending}.", f"Start `{command}`.")
    if failed := Job.objects.filter(state=Job.State.FAILED).count():
        remedy = f"See why, and try them again, at {settings.BASE_URL}/admin/kith/job/"
        yield Finding("Worker", f"Jobs that failed for good: {failed}.", remedy)


def backups() -> Iterator[Finding]:
    if settings.IS_SCALED:
        yield Finding("Backups", "Scaled mode takes none by itself: schedule `kith backup`.")
    elif taken := sorted(automatic.folder().glob("nightly-*.gz")):
        is_stale = time.time() - taken[-1].stat().st_mtime > STALE_BACKUP_SECONDS
        remedy = "Keep `kith serve` running, and look in its log for why a backup failed."
        yield Finding("Backups", f"The latest is {taken[-1]}.", remedy if is_stale else "")
    else:
        yield Finding("Backups", "The first will be taken while the server runs.")

"""What to tell people when the database is away or the disk is full."""

import errno
import sqlite3

from django.db import DataError, InterfaceError, OperationalError

DISK_FULL = "Kith cannot write to its disk, which seems to be full. This was not saved."
DATABASE_AWAY = "Kith's database is busy or not answering. Try again in a moment."

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_SQLITE_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
_SQLITE_BUSY = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED}
_POSTGRESQL_DISK_FULL = "53100"


def is_nul_refused(error: BaseException | None) -> bool:
    """PostgreSQL can neither store nor look up text with a NUL character in it."""
    return isinstance(error, DataError) and ("NUL (0x00)" in str(error) or "\\u0000" in str(error))


def explain(error: BaseException | None) -> str | None:
    """A sentence for an error that is the machine's, or None for one that is Kith's own."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in _NO_ROOM else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if isinstance(cause := error.__cause__, sqlite3.Error):
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF  # Without the extended part
        if code in _SQLITE_NO_ROOM:
            return DISK_FULL
        return DATABASE_AWAY if code in _SQLITE_BUSY else None
    return DISK_FULL if getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL else DATABASE_AWAY

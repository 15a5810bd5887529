import sqlite3
from collections import defaultdict, deque
from typing import Any
from weakref import WeakSet

from django.db.backends.sqlite3 import base

KEPT_OPEN = 8

_idle: dict[str, deque[sqlite3.Connection]] = defaultdict(lambda: deque(maxlen=KEPT_OPEN))


class DatabaseWrapper(base.DatabaseWrapper):
    """Keeps closed connections for the next request.

    A new one would have to read the schema, compile every statement and fill its page cache
    again. Django's persistent connections would stay open in every thread that ever ran.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._pool = _idle[str(conn_params["database"])]
        try:
            return self._pool.pop()
        except IndexError:
            opened: sqlite3.Connection = super().get_new_connection(conn_params)
            return opened

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = super().create_cursor(name)
        self._cursors.add(cursor)
        return cursor

    def _close(self) -> None:
        for cursor in self._cursors:
            cursor.close()  # A half-read one would hold the next request to its snapshot.
        if self.connection.in_transaction or self.errors_occurred:
            self.connection.close()
        else:
            self._pool.append(self.connection)

    def close_pool(self) -> None:
        """Let go of the file, so that its log is merged into it."""
        self.close()
        for connection in _idle.pop(str(self.settings_dict["NAME"]), ()):
            connection.close()

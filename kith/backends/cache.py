import contextlib
import logging
import threading
import time
from functools import cache
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 0.5
RETRY_SECONDS = 1


class _Stores:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
        self._redis = RedisCache(url, {"KEY_PREFIX": "kith", "OPTIONS": timeouts})
        self._memory = LocMemCache(url, {"OPTIONS": {"MAX_ENTRIES": 10_000}})
        self._outage = threading.Lock()  # Held while Redis is down

    def call(self, method: str, *arguments: Any) -> Any:
        if not self._outage.locked():
            try:
                return getattr(self._redis, method)(*arguments)
            except RedisError:
                if self._outage.acquire(blocking=False):
                    threading.Thread(target=self._await_redis, daemon=True).start()
        return getattr(self._memory, method)(*arguments)

    def _await_redis(self) -> None:
        """In a thread, so that a Redis that hangs costs requests one timeout in all."""
        logger.warning("Redis does not answer. Until it does, limits are per process.")
        while True:
            time.sleep(RETRY_SECONDS)
            with contextlib.suppress(RedisError):
                self._redis.set("is-back", True, 1)
                break
        self._outage.release()
        self._memory.clear()  # From now on, deletions would pass it by.


# Django makes a backend for every request, and each would open its own connection.
_stores = cache(_Stores)


class SharedCache(BaseCache):
    """Redis, with this process's memory standing in while Redis is down."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._call = _stores(location).call

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None) -> Any:
        return self._call("add", key, value, timeout, version)

    def get(self, key: Any, default: Any = None, version: Any = None) -> Any:
        return self._call("get", key, default, version)

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None) -> Any:
        return self._call("set", key, value, timeout, version)

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None) -> Any:
        return self._call("touch", key, timeout, version)

    def incr(self, key: Any, delta: int = 1, version: Any = None) -> Any:
        return self._call("incr", key, delta, version)

    def delete(self, key: Any, version: Any = None) -> Any:
        return self._call("delete", key, version)

    def clear(self) -> None:
        self._call("clear")

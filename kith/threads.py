from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from channels.middleware import BaseMiddleware

KEPT_IDLE = 8


class KeptThreadsMiddleware(BaseMiddleware):
    """Gives a request a thread that an earlier one has used, where Django would start a new one."""

    inner: Any

    def __init__(self, inner: Any) -> None:
        super().__init__(inner)
        self._idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "request")
        async with ThreadSensitiveContext(executor=thread):
            await self.inner(scope, receive, send)
        if len(self._idle) < KEPT_IDLE:  # Otherwise it ends, as it does after an error.
            self._idle.append(thread)

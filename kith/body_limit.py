"""Django spools a whole request to disk before any view or sign-in check runs. This stops that."""

from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.middleware import BaseMiddleware
from django.conf import settings

from kith import outages

FORM_OVERHEAD = 2**20


class BodyLimitMiddleware(BaseMiddleware):
    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        if (
            declared > limit
            and scope["path"] in settings.UPLOAD_LIMITS
            and await _has_member(scope)
        ):
            limit = settings.UPLOAD_LIMITS[scope["path"]]
        received = 0

        async def counting_receive() -> Any:  # A chunked request declares no length.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit + FORM_OVERHEAD:
                await _refuse(send, limit)
                return {"type": "http.disconnect"}
            return message

        if declared > limit + FORM_OVERHEAD:
            return await _refuse(send, limit)
        try:
            return await self.inner(scope, counting_receive, send)
        except OSError as error:  # While spooling, which is before Django handles errors
            if explanation := outages.explain(error):
                return await _answer(send, 503, explanation)
            raise


async def _has_member(scope: Any) -> bool:
    async def look(scope: Any, receive: Any, send: Any) -> bool:
        return bool(scope["user"].is_authenticated)

    authenticate: Any = AuthMiddlewareStack(look)
    return bool(await authenticate(scope, None, None))


async def _refuse(send: Any, limit: int) -> None:
    size = f"{limit / 2**30:g} GB" if limit >= 2**30 else f"{limit / 2**20:g} MB"
    await _answer(send, 413, f"That is larger than the limit of {size}.")


async def _answer(send: Any, status: int, sentence: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": f"{sentence}\n".encode()})

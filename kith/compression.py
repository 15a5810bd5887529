import secrets
from collections.abc import AsyncIterable, AsyncIterator
from gzip import GzipFile
from typing import Any

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import GZipMiddleware
from django.utils.text import StreamingBuffer


class CompressionMiddleware(GZipMiddleware):
    """Django 5.2 makes each piece of an async stream a gzip file, and browsers read only one."""

    async def __acall__(self, request: HttpRequest) -> HttpResponseBase:
        """Without Django's trip to a thread, which takes longer than compressing a page."""
        respond: Any = self.get_response
        return self.process_response(request, await respond(request))

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if not (isinstance(response, StreamingHttpResponse) and response.is_async):
            return super().process_response(request, response)
        pieces = response.streaming_content
        was_encoded = response.has_header("Content-Encoding")
        super().process_response(request, response)  # Decides, and sets the headers.
        if response.has_header("Content-Encoding") and not was_encoded:
            assert isinstance(pieces, AsyncIterable)
            response.streaming_content = self._compress(pieces)
        return response

    async def _compress(self, pieces: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
        buffer = StreamingBuffer()
        padding = "a" * secrets.randbelow(self.max_random_bytes)  # As Django does, against BREACH
        with GzipFile(padding, "wb", compresslevel=4, fileobj=buffer, mtime=0) as file:
            async for piece in pieces:
                file.write(piece)
                file.flush()
                yield buffer.read()
        yield buffer.read()

import io
from collections.abc import AsyncIterator, Iterator
from typing import Literal

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from community.models import Member
from kith import ratelimit
from profiles.export import formats

EXPORTS_PER_HOUR = 20
CHUNK_LENGTH = 256_000

Kind = Literal["json", "bookmarks"]

_KINDS = {
    "json": (formats.as_json, "json", "application/json"),
    "bookmarks": (formats.as_bookmarks, "html", "text/html; charset=utf-8"),
}


def download(member: Member, kind: Kind) -> StreamingHttpResponse:
    ratelimit.spend("exports", member.pk, limit=EXPORTS_PER_HOUR, seconds=3600)
    write, suffix, content_type = _KINDS[kind]
    name = f"kith-{member.username}-{timezone.now():%Y-%m-%d}.{suffix}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(_chunks(write(member)), content_type, headers=headers)


async def _chunks(pieces: Iterator[str]) -> AsyncIterator[str]:
    """Given a plain iterator, Django's ASGI handler would read all of it into memory first."""
    while chunk := await sync_to_async(_next_chunk)(pieces):
        yield chunk


def _next_chunk(pieces: Iterator[str]) -> str:
    chunk = io.StringIO()
    for piece in pieces:
        chunk.write(piece)
        if chunk.tell() >= CHUNK_LENGTH:
            break
    return chunk.getvalue()

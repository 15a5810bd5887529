import io
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache

from community.http import MemberRequest
from kith import ratelimit
from kith.forms import refusals_shown_in
from profiles.export import actions, formats
from profiles.export.forms import DeleteAccountForm

EXPORTS_PER_HOUR = 20
CHUNK_LENGTH = 256_000


def data(request: MemberRequest) -> HttpResponse:
    return render(request, "export/data.html")


@never_cache
def download_json(request: MemberRequest) -> StreamingHttpResponse:
    return _download(request, formats.as_json(request.user), "json", "application/json")


@never_cache
def download_bookmarks(request: MemberRequest) -> StreamingHttpResponse:
    pieces = formats.as_bookmarks(request.user)
    return _download(request, pieces, "html", "text/html; charset=utf-8")


def delete_account(request: MemberRequest) -> HttpResponse:
    form = DeleteAccountForm(request.user, request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            actions.delete_account(request.user)
            request.session.flush()
            messages.success(request, "Your account is deleted, with everything that it held.")
            return redirect("account_login")
    return render(request, "export/delete.html", {"form": form})


def _download(
    request: MemberRequest, pieces: Iterator[str], suffix: str, content_type: str
) -> StreamingHttpResponse:
    ratelimit.spend("exports", request.user.pk, limit=EXPORTS_PER_HOUR, seconds=3600)
    name = f"kith-{request.user.username}-{timezone.now():%Y-%m-%d}.{suffix}"
    return StreamingHttpResponse(
        _chunks(pieces),
        content_type=content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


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

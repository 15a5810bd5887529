from django.http import StreamingHttpResponse
from ninja import Router

from community.http import MemberRequest
from profiles.export import downloads

router = Router(tags=["history"])

_FILE = {"schema": {"type": "string", "format": "binary"}}
_REPLIES = {
    200: {"content": {"application/json": {"schema": {"type": "object"}}, "text/html": _FILE}}
}


@router.get("/export", openapi_extra={"responses": _REPLIES})
def export(request: MemberRequest, kind: downloads.Kind = "json") -> StreamingHttpResponse:
    """All that is stored about the member as JSON, or their pages as a bookmarks file."""
    return downloads.download(request.user, kind)

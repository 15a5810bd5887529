from ninja import Router, Schema, Status

from community.http import MemberRequest
from pages.api import hit_from_request
from profiles.finding.saving import check_keepable

router = Router(tags=["history"])


class PageIn(Schema):
    url: str
    title: str = ""


@router.post("/visits/check", response={204: None})
def check_visit(request: MemberRequest, body: PageIn) -> Status[None]:
    """Ask whether Kith would keep a page, before sending its text. A 400 says why not."""
    check_keepable(request.user, hit_from_request(body.url, body.title))
    return Status(204, None)

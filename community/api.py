from django.core.exceptions import ValidationError
from ninja import Field, Router, Schema, Status

from community.actions import opening, sharing
from community.http import MemberRequest, chosen_membership
from community.models import Member
from community.models.observations import MAX_NOTE_LENGTH
from community.tickets import Ticket
from pages.api import hit_from_request

router = Router(tags=["community"])


class MembershipOut(Schema):
    slug: str = Field(alias="community.slug")
    name: str = Field(alias="community.name")
    sharing: str


class Me(Schema):
    name: str = Field(alias="username")
    communities: list[MembershipOut] = Field(alias="all_memberships")
    private_words: list[str]
    private_sites: list[str]


class OpenIn(Schema):
    token: str


class ShareIn(Schema):
    url: str
    title: str = ""
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    community: str | None = None


@router.get("/me", response=Me)
def me(request: MemberRequest) -> Member:
    """The token's member, with the current community first."""
    return request.user


@router.post("/opens", response={204: None})
def record_open(request: MemberRequest, body: OpenIn) -> Status[None]:
    """Record that the member opened a hit."""
    opening.open_result(request.user, Ticket.unsign(request.user, body.token))
    return Status(204, None)


@router.post("/shares", response={204: None})
def share(request: MemberRequest, body: ShareIn) -> Status[None]:
    """Share a link with a community."""
    membership = chosen_membership(request.user, body.community)
    if membership is None:
        raise ValidationError("You are in no community.")
    sharing.share_link(membership, hit_from_request(body.url, body.title), body.note)
    return Status(204, None)

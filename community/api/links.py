"""Opening, sharing, judging and moderating links."""

from typing import Any

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from community import overview
from community.actions import moderating, opening, sharing
from community.forms import PinForm
from community.http import MemberRequest, chosen_membership, membership_or_404, moderator_or_404
from community.models import Pin, Recommendation
from community.models.observations import MAX_NOTE_LENGTH
from community.tickets import Ticket
from kith.forms import checked_by
from kith.schemas import DONE, NO_CONTENT, Id
from pages.api import hit_from_request

router = Router(tags=["links"])


class OpenIn(Schema):
    token: str


class VerdictIn(OpenIn):
    useful: bool | None


class LinkIn(Schema):
    url: str
    title: str = ""


class ShareIn(LinkIn):
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    community: str | None = None


class PinIn(LinkIn):
    words: str


class RemovalIn(Schema):
    url: str
    removed: bool


class Listed(Schema):
    url: str = Field(validation_alias="link.url")
    title: str = Field(validation_alias="link.title")


class PinOut(Listed):
    id: int
    words: str


class RuleOut(Listed):
    words: str
    support: float
    confidence: float


class FindOut(Listed):
    by: list[str] = Field(validation_alias="names")
    members: int


class Overview(Schema):
    pins: list[PinOut]
    rules: list[RuleOut]
    finds: list[FindOut]


@router.post("/opens", response=NO_CONTENT)
def record_open(request: MemberRequest, body: OpenIn) -> Status[None]:
    """Record that the member opened a hit."""
    opening.open_result(request.user, Ticket.unsign(request.user, body.token))
    return DONE


@router.post("/verdicts", response=NO_CONTENT)
def judge(request: MemberRequest, body: VerdictIn) -> Status[None]:
    """Mark a promoted hit useful or not useful."""
    ticket = Ticket.unsign(request.user, body.token)
    recommendation = get_object_or_404(
        Recommendation, search=ticket.search_id, link__key=ticket.hit.address.key
    )
    sharing.judge(recommendation, useful=body.useful)
    return DONE


@router.post("/shares", response=NO_CONTENT)
def share(request: MemberRequest, body: ShareIn) -> Status[None]:
    """Share a link with a community."""
    membership = chosen_membership(request.user, body.community)
    if membership is None:
        raise ValidationError("You are in no community.")
    sharing.share_link(membership, hit_from_request(body.url, body.title), body.note)
    return DONE


@router.get("/communities/{slug}", response=Overview)
def community(request: MemberRequest, slug: str) -> dict[str, Any]:
    """Pinned links, the strongest rules, and what was found lately."""
    return overview.front_page(membership_or_404(request.user, slug).community)


@router.post("/communities/{slug}/pins", response=NO_CONTENT)
def pin(request: MemberRequest, slug: str, body: PinIn) -> Status[None]:
    """For moderators: put a link first in searches that have these words."""
    moderator = moderator_or_404(request.user, slug)
    cleaned = checked_by(PinForm, body.dict())
    moderating.pin(moderator, cleaned["hit"], cleaned["words"])
    return DONE


@router.delete("/communities/{slug}/pins/{pin_id}", response=NO_CONTENT)
def unpin(request: MemberRequest, slug: str, pin_id: Id) -> Status[None]:
    """For moderators: unpin a link."""
    community = moderator_or_404(request.user, slug).community
    moderating.unpin(get_object_or_404(Pin, link__community=community, pk=pin_id))
    return DONE


@router.put("/communities/{slug}/removals", response=NO_CONTENT)
def set_removed(request: MemberRequest, slug: str, body: RemovalIn) -> Status[None]:
    """For moderators: stop a link from being recommended, or allow it again."""
    community = moderator_or_404(request.user, slug).community
    moderating.set_removed(community, hit_from_request(body.url).address.key, removed=body.removed)
    return DONE

from typing import Annotated

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from community.http import MemberRequest, chosen_membership
from community.models.observations import MAX_NOTE_LENGTH
from kith.schemas import DONE, NO_CONTENT, Id
from pages.hits import Hit
from profiles.agents.scouting import Kind
from profiles.scouting import actions, feed, sending

router = Router(tags=["feed"])


class FeedIn(Schema):
    limit: int = Field(feed.LENGTH, ge=1, le=feed.MAX_LENGTH)


class FeedItem(Schema):
    id: int = Field(validation_alias="find.pk")
    url: str = Field(validation_alias="find.url")
    title: str = Field(validation_alias="find.title")
    snippet: str = Field(validation_alias="find.snippet")
    token: str
    interest: int = Field(validation_alias="find.interest_id")
    interest_label: str = Field(validation_alias="find.interest.label")
    scout: Kind = Field(validation_alias="find.kind")
    how: str
    why: str


class FeedOut(Schema):
    items: list[FeedItem]


class ShareFindIn(Schema):
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    community: str | None = None


@router.get("/feed", response=FeedOut)
def read_feed(request: MemberRequest, given: Annotated[FeedIn, Query(...)]) -> dict[str, object]:
    """What your scouts found, best first. To open one, post its token to /opens."""
    return {"items": feed.items(request.user, given.limit)}


@router.post("/feed/{find_id}/save", response=NO_CONTENT)
def save_find(request: MemberRequest, find_id: Id) -> Status[None]:
    """Make a find a bookmark in your history."""
    actions.save(get_object_or_404(request.user.finds, pk=find_id))
    return DONE


@router.post("/feed/{find_id}/share", response=NO_CONTENT)
def share_find(request: MemberRequest, find_id: Id, body: ShareFindIn) -> Status[None]:
    """Share a find's address and title with a community."""
    find = get_object_or_404(request.user.finds, pk=find_id)
    if not (membership := chosen_membership(request.user, body.community)):
        raise ValidationError("You are in no community.")
    actions.share(find, membership, Hit(find.address, find.title), body.note)
    return DONE


@router.post("/feed/{find_id}/dismiss", response=NO_CONTENT)
def dismiss_find(request: MemberRequest, find_id: Id) -> Status[None]:
    """Take a find out of your feed for good."""
    actions.dismiss(get_object_or_404(request.user.finds, pk=find_id))
    return DONE


@router.post("/interests/{interest_id}/scout", response={202: None})
def scout_now(request: MemberRequest, interest_id: Id) -> Status[None]:
    """Send an interest's scouts now. They work in the background."""
    sending.scout_now(get_object_or_404(request.user.interests, pk=interest_id))
    return Status(202, None)

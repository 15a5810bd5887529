"""The member's own choices, searches and contributions."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from community import overview
from community.actions import forgetting, joining, sharing
from community.forms import AlwaysPrivateForm, ExpertiseForm
from community.http import MemberRequest, membership_or_404
from community.models import Member, Membership
from kith.forms import checked_by
from kith.schemas import DONE, NO_CONTENT, Id, Window
from pages.api import hit_from_request

router = Router(tags=["me"])


class MembershipOut(Schema):
    slug: str = Field(validation_alias="community.slug")
    name: str = Field(validation_alias="community.name")
    sharing: str


class AlwaysPrivate(Schema):
    private_words: list[str]
    private_sites: list[str]


class NoticeOut(Schema):
    text: str
    at: datetime


class Me(AlwaysPrivate):
    name: str = Field(validation_alias="username")
    communities: list[MembershipOut] = Field(validation_alias="all_memberships")
    notices: list[NoticeOut]


class SearchOut(Schema):
    id: int
    text: str
    at: datetime


class MembershipIn(Schema):
    sharing: Membership.Sharing | None = None
    current: bool = False


class Contribution(Schema):
    url: str = Field(validation_alias="link.url")
    title: str = Field(validation_alias="link.title")
    named: bool
    note: str = Field(validation_alias="shared_note")
    at: datetime


class Subjects(Schema):
    confirmed: list[str]
    proposed: list[str]


class SubjectIn(Schema):
    word: str
    confirmed: bool


@router.get("/me", response=Me)
def me(request: MemberRequest) -> Member:
    """The token's member, with the current community first."""
    return request.user


@router.put("/me/private", response=NO_CONTENT)
def set_always_private(request: MemberRequest, body: AlwaysPrivate) -> Status[None]:
    """Replace the always-private words and sites."""
    lists = {"words": "\n".join(body.private_words), "sites": "\n".join(body.private_sites)}
    sharing.set_always_private(request.user, **checked_by(AlwaysPrivateForm, lists))
    return DONE


@router.get("/searches", response=list[SearchOut])
def searches(request: MemberRequest, window: Annotated[Window, Query(...)]) -> Any:
    """Past searches, newest first."""
    return request.user.searches.order_by("-at")[window.rows]


@router.post("/searches/forget-all", response=NO_CONTENT)
def forget_all_searches(request: MemberRequest) -> Status[None]:
    """Forget every search, and what was opened from them."""
    forgetting.forget_searches(request.user, request.user.searches.all())
    return DONE


@router.delete("/searches/{search_id}", response=NO_CONTENT)
def forget_search(request: MemberRequest, search_id: Id) -> Status[None]:
    """Forget a search, and what was opened from it."""
    search = get_object_or_404(request.user.searches, pk=search_id)
    forgetting.forget_searches(request.user, request.user.searches.filter(pk=search.pk))
    return DONE


@router.patch("/communities/{slug}/me", response=NO_CONTENT)
def change_membership(request: MemberRequest, slug: str, body: MembershipIn) -> Status[None]:
    """Choose how opens count in a community, or switch to it."""
    membership = membership_or_404(request.user, slug)
    if body.sharing:
        joining.choose_sharing(membership, body.sharing)
    if body.current:
        joining.switch_to(membership)
    return DONE


@router.delete("/communities/{slug}/me", response=NO_CONTENT)
def leave(request: MemberRequest, slug: str, links: Literal["keep", "remove"]) -> Status[None]:
    """Leave a community. Links that are kept lose the member's name."""
    joining.leave(membership_or_404(request.user, slug), keep_links=links == "keep")
    return DONE


@router.get("/communities/{slug}/me/links", response=list[Contribution])
def contributions(request: MemberRequest, slug: str, window: Annotated[Window, Query(...)]) -> Any:
    """The links that the member contributes, newest first."""
    return overview.contributed_by(membership_or_404(request.user, slug))[window.rows]


@router.delete("/communities/{slug}/me/links", response=NO_CONTENT)
def retract(request: MemberRequest, slug: str, url: str) -> Status[None]:
    """Take a link back from the community."""
    forgetting.retract(membership_or_404(request.user, slug), hit_from_request(url).address.key)
    return DONE


@router.get("/communities/{slug}/me/subjects", response=Subjects)
def subjects(request: MemberRequest, slug: str) -> Subjects:
    """The subjects on the member's profile, and those that Kith proposes."""
    membership = membership_or_404(request.user, slug)
    return Subjects(confirmed=membership.expertise, proposed=overview.subjects_to_offer(membership))


@router.post("/communities/{slug}/me/subjects", response=NO_CONTENT)
def decide_subject(request: MemberRequest, slug: str, body: SubjectIn) -> Status[None]:
    """Show a subject on the profile, or decline it."""
    membership = membership_or_404(request.user, slug)
    sharing.decide_expertise(membership, **checked_by(ExpertiseForm, body.dict()))
    return DONE

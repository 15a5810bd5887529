from typing import Annotated, Literal

from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from community.http import MemberRequest
from kith.forms import checked_by
from kith.schemas import DONE, NO_CONTENT, Id, Window
from pages.api import hit_from_request
from profiles.agents.state import Kind, Reason
from profiles.interests import actions, queries
from profiles.interests.forms import NameForm
from profiles.models.interests import Interest, Placement

router = Router(tags=["interests"])


class InterestOut(Schema):
    id: int = Field(validation_alias="interest.pk")
    label: str = Field(validation_alias="interest.label")
    state: Literal["active", "resting"]
    kind: Kind = Field(validation_alias="interest.kind")
    wealth: float
    pages: int
    words: list[str] = Field(validation_alias="interest.words")
    pinned: bool = Field(validation_alias="interest.is_pinned")
    muted: bool = Field(validation_alias="interest.is_muted")
    children: list["InterestOut"]


class HeldPage(Schema):
    url: str = Field(validation_alias="page.url")
    title: str = Field(validation_alias="page.title")
    interest: int = Field(validation_alias="interest_id")
    reason: Reason


class InterestChanges(Schema):
    name: str | None = None
    pinned: bool | None = None
    muted: bool | None = None


class Merger(Schema):
    into: Id


class Move(Schema):
    url: str
    interest: Id | None


class TieBreaking(Schema):
    on: bool


@router.get("/interests", response=list[InterestOut])
def list_interests(request: MemberRequest) -> list[queries.Node]:
    """Your top-level interests, active ones first, with their sub-interests as `children`."""
    return queries.hierarchy(queries.profile_of(request.user.pk))


@router.get("/tie-breaking", response=TieBreaking)
def tie_breaking(request: MemberRequest) -> TieBreaking:
    """Whether your interests settle near-ties between web results."""
    return TieBreaking(on=queries.profile_of(request.user.pk).breaks_ties)


@router.put("/tie-breaking", response=NO_CONTENT)
def switch_tie_breaking(request: MemberRequest, choice: TieBreaking) -> Status[None]:
    """Let your interests settle near-ties between web results, or stop them."""
    actions.set_tie_breaking(request.user, on=choice.on)
    return DONE


@router.put("/placements", response=NO_CONTENT)
def move_page(request: MemberRequest, move: Move) -> Status[None]:
    """Put a page of your history in an interest, or with null in none. It then stays there."""
    key = hit_from_request(move.url).address.key
    placement = get_object_or_404(request.user.placements, page__key=key)
    actions.move_page(placement, None if move.interest is None else _own(request, move.interest))
    return DONE


@router.get("/interests/{pk}", response=InterestOut)
def one_interest(request: MemberRequest, pk: Id) -> queries.Node:
    """One interest or sub-interest."""
    heads = queries.hierarchy(queries.profile_of(request.user.pk))
    if node := queries.find(heads, pk):
        return node
    raise Http404


@router.get("/interests/{pk}/pages", response=list[HeldPage])
def pages_of_interest(
    request: MemberRequest, pk: Id, window: Annotated[Window, Query(...)]
) -> list[Placement]:
    """Its pages and those of its sub-interests, the most and latest read first."""
    return list(queries.listing_of(_own(request, pk))[window.rows])


@router.patch("/interests/{pk}", response=NO_CONTENT)
def change_interest(request: MemberRequest, pk: Id, changes: InterestChanges) -> Status[None]:
    """Rename, pin or mute it. With an empty name, Kith names it again."""
    interest = _own(request, pk)
    name = checked_by(NameForm, {"name": changes.name})["name"]
    if changes.pinned is not None:
        actions.pin(interest, on=changes.pinned)
    if changes.muted is not None:
        actions.mute(interest, on=changes.muted)
    if changes.name is not None:
        actions.rename(interest, name)
    return DONE


@router.post("/interests/{pk}/merge", response=NO_CONTENT)
def merge_interest(request: MemberRequest, pk: Id, merger: Merger) -> Status[None]:
    """Merge it into another top-level interest, for good."""
    actions.merge(_own(request, pk), _own(request, merger.into))
    return DONE


@router.delete("/interests/{pk}", response=NO_CONTENT)
def forget_interest(request: MemberRequest, pk: Id, with_pages: bool = False) -> Status[None]:
    """Forget it. Its pages stay in your history unless `with_pages` is true."""
    actions.forget_interest(_own(request, pk), with_pages=with_pages)
    return DONE


def _own(request: MemberRequest, pk: int) -> Interest:
    return get_object_or_404(request.user.interests, pk=pk)

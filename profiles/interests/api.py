from typing import Literal

from ninja import Router, Schema

from community.http import MemberRequest
from profiles.agents.state import Kind
from profiles.interests import queries

router = Router()


class InterestOut(Schema):
    id: int
    label: str
    state: Literal["active", "resting"]
    kind: Kind
    wealth: float
    pages: int
    words: list[str]
    pinned: bool
    muted: bool
    children: list["InterestOut"]


@router.get("/interests", response=list[InterestOut])
def list_interests(request: MemberRequest) -> list[InterestOut]:
    """Your top-level interests, active ones first, with their sub-interests as `children`."""
    return [_describe(node) for node in queries.hierarchy(queries.profile_of(request.user.pk))]


def _describe(node: queries.Node) -> InterestOut:
    interest = node.interest
    return InterestOut(
        id=interest.pk,
        label=interest.label,
        state="resting" if interest.is_resting else "active",
        kind=Kind(interest.kind),
        wealth=round(node.wealth, 3),
        pages=node.pages,
        words=interest.words,
        pinned=interest.is_pinned,
        muted=interest.is_muted,
        children=[_describe(child) for child in node.children],
    )

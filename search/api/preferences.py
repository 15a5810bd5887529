from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status

from community.http import MemberRequest, membership_or_404, moderator_or_404
from kith.forms import checked_by
from kith.schemas import DONE, NO_CONTENT, Id
from search import bangs, sites
from search.forms import BangForm, SiteRuleForm

router = Router(tags=["preferences"])


class SiteRuleOut(Schema):
    site: str
    effect: Literal["raise", "lower", "block", ""]


class SiteRuleIn(SiteRuleOut):
    community: str | None = None


class BangIn(Schema):
    name: str
    template: str


class BangOut(BangIn):
    id: int


@router.get("/site-rules", response=list[SiteRuleOut])
def site_rules(request: MemberRequest, community: str | None = None) -> Any:
    """The member's rules for sites, or a community's."""
    owner = membership_or_404(request.user, community).community if community else request.user
    return owner.site_rules.all()


@router.put("/site-rules", response=NO_CONTENT)
def set_site_rule(request: MemberRequest, body: SiteRuleIn) -> Status[None]:
    """Raise, lower or block a site. An empty effect removes the rule."""
    slug = body.community
    owner = moderator_or_404(request.user, slug).community if slug else request.user
    sites.set_rule(owner, checked_by(SiteRuleForm, body.dict())["site"], body.effect)
    return DONE


@router.get("/bangs", response=list[BangOut])
def own_bangs(request: MemberRequest) -> Any:
    """The member's own bangs."""
    return request.user.bangs.all()


@router.put("/bangs", response=NO_CONTENT)
def define_bang(request: MemberRequest, body: BangIn) -> Status[None]:
    """Add or change a bang. The template is an address with %s where the words go."""
    bangs.define(request.user, **checked_by(BangForm, body.dict()))
    return DONE


@router.delete("/bangs/{bang_id}", response=NO_CONTENT)
def delete_bang(request: MemberRequest, bang_id: Id) -> Status[None]:
    """Remove a bang."""
    get_object_or_404(request.user.bangs, pk=bang_id).delete()
    return DONE

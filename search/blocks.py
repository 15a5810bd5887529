"""Tells the scouts, a layer below, which sites a member or their community has blocked."""

from collections.abc import Callable
from typing import Any

from django.dispatch import receiver

from community.models import Member
from pages.addresses import Address
from profiles.scouting.signals import asking_for_blocks
from search.models import SiteRule
from search.sites import SiteRules


@receiver(asking_for_blocks)
def blocked_sites(member: Member, **_: Any) -> Callable[[Address], bool]:
    rules = SiteRules(member, member.membership)
    return lambda address: rules.effect_on(address) == SiteRule.Effect.BLOCK

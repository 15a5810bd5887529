"""Raising, lowering and blocking sites."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from community.models import Community, Member, Membership
from kith.prepared import Prepared
from pages.addresses import Address
from search.models import SiteRule

MAX_RULES = 1000


class SiteRules:
    """The rules that apply to one member's searches. Their own beat the community's."""

    def __init__(self, member: Member, membership: Membership | None) -> None:
        self._own: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        community_id = membership.community_id if membership else 0
        for member_id, site, effect in _rules_of(member.pk, community_id):
            (self._own if member_id else self._shared)[site] = effect

    def effect_on(self, address: Address) -> str:
        labels = address.site.split(".")
        for rules in filter(None, [self._own, self._shared]):
            for start in range(len(labels)):
                if effect := rules.get(".".join(labels[start:])):
                    return effect
        return ""

    def tier(self, address: Address) -> int:
        """A key for a stable sort."""
        return {"raise": -1, "lower": 1}.get(self.effect_on(address), 0)


@Prepared
def _rules_of(member_id: int, community_id: int) -> QuerySet[SiteRule, Any]:
    rules = SiteRule.objects.filter(Q(member=member_id) | Q(community=community_id)).order_by()
    return rules.values_list("member", "site", "effect")


def set_rule(owner: Member | Community, site: str, effect: str) -> None:
    """With no effect, the site is ranked as usual again."""
    rules = owner.site_rules
    if not effect:
        rules.filter(site=site).delete()
    elif rules.exclude(site=site).count() >= MAX_RULES:
        raise ValidationError(f"There can be {MAX_RULES:,} rules for sites at most.")
    else:
        rules.update_or_create(site=site, defaults={"effect": effect})

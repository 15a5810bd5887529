"""Raising, lowering and blocking sites."""

from django.core.exceptions import ValidationError
from django.db.models import Q

from community.models import Community, Member, Membership
from pages.addresses import Address
from search.models import SiteRule

MAX_RULES = 1000


class SiteRules:
    """The rules that apply to one member's searches. Their own beat the community's."""

    def __init__(self, member: Member, membership: Membership | None) -> None:
        owners = Q(member=member)
        if membership:
            owners |= Q(community=membership.community_id)
        self._own: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        rules = SiteRule.objects.filter(owners).order_by()
        for member_id, site, effect in rules.values_list("member", "site", "effect"):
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


def set_rule(owner: Member | Community, site: str, effect: str) -> None:
    """With no effect, the site is ranked as usual again."""
    rules = owner.site_rules
    if not effect:
        rules.filter(site=site).delete()
    elif rules.exclude(site=site).count() >= MAX_RULES:
        raise ValidationError(f"There can be {MAX_RULES:,} rules for sites at most.")
    else:
        rules.update_or_create(site=site, defaults={"effect": effect})

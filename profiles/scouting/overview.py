"""What the pages say about a member's scouts."""

from typing import Any

from django.utils import timezone

from community.models import Member
from profiles.agents.scouting import Kind
from profiles.models.interests import Interest
from profiles.models.scouting import Scout
from profiles.scouting import feed

NAMES = {
    Kind.LINKS: "Links",
    Kind.ENGINE: "Web search",
    Kind.SITES: "Indexed sites",
    Kind.RENDEZVOUS: "Colleagues",
}


def for_you(member: Member) -> dict[str, Any]:
    """The context of templates/scouting/_feed.html."""
    return {
        "made_at": str(timezone.now().timestamp()),
        "items": feed.items(member),
        "has_interests": Interest.objects.at_work().filter(member=member).exists(),
        "is_scouting": is_scouting(member),
    }


def is_scouting(member: Member) -> bool:
    return Scout.objects.out().filter(interest__member=member).exists()


def scouts_of(interest: Interest) -> list[tuple[str, Scout]]:
    """With their names, the one that the interest prefers first."""
    scouts = interest.scouts.filter(trips__gt=0).defer("memory").order_by("pk")
    ranked = sorted(scouts, key=lambda scout: -scout.record.merit)
    return [(NAMES[Kind(scout.kind)], scout) for scout in ranked]

"""What "My interests" shows, whether the page is loaded or brought up to date live."""

from typing import Any

from community.models import Member
from profiles.interests import queries
from profiles.interests.charts import strength_charts

LOG_SHOWN = 20


def overview(member: Member) -> dict[str, Any]:
    profile = queries.profile_of(member.pk)
    heads = queries.hierarchy(profile)
    charts = strength_charts(profile, heads)
    charted = [(node, charts.points.get(node.interest.pk)) for node in heads]
    log = member.agent_log.select_related("interest__parent", "page").order_by("-pk")
    return {
        "profile": profile,
        "charts": charts,
        "active": [(node, points) for node, points in charted if not node.interest.is_resting],
        "resting": [(node, points) for node, points in charted if node.interest.is_resting],
        "log": log.defer("interest__centroid", "interest__parent__centroid")[:LOG_SHOWN],
        "pages_seen": 0 if heads else member.placements.count(),
    }

"""Recommendations for a member, from what their community's observer has stored."""

from community.recommending.changes import evidence_changed
from community.recommending.composing import recommend
from community.recommending.lookout import Lookout
from community.recommending.results import Recommendations, RecommendedLink, RecommendedPerson
from community.recommending.summaries import (
    StrongRule,
    proposed_expertise,
    start_here,
    suggestions,
)

__all__ = [
    "Lookout",
    "Recommendations",
    "RecommendedLink",
    "RecommendedPerson",
    "StrongRule",
    "evidence_changed",
    "proposed_expertise",
    "recommend",
    "start_here",
    "suggestions",
]

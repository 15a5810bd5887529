from community.models import engines, peers, rendezvous, rules, sites
from community.models.members import ApiToken, Community, Invitation, Member, Membership, Notice
from community.models.observations import Link, Open, Pin, Recommendation, Search
from community.models.questions import Question

__all__ = [
    "ApiToken",
    "Community",
    "Invitation",
    "Link",
    "Member",
    "Membership",
    "Notice",
    "Open",
    "Pin",
    "Question",
    "Recommendation",
    "Search",
    "engines",
    "peers",
    "rendezvous",
    "rules",
    "sites",
]

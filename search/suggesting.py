from community import recommending
from community.models import Member
from community.models.observations import MAX_QUERY_LENGTH
from pages.text.plain import one_line
from profiles.finding.queries import suggest_pages
from search.query import wants_privacy

LIMIT = 8
FROM_EACH_SOURCE = 4


def suggest(member: Member, typed: str) -> list[str]:
    """The member's own searches, then what their community often searches, then their pages."""
    prefix = one_line(typed, MAX_QUERY_LENGTH)
    if not prefix or len(typed) > MAX_QUERY_LENGTH or wants_privacy(member, prefix):
        return []
    searches = member.searches.filter(text__istartswith=prefix).order_by("-at")
    own = list(dict.fromkeys(searches.values_list("text", flat=True)[: 5 * LIMIT]))
    found = own[:FROM_EACH_SOURCE]
    if member.membership:
        found += recommending.suggestions(member.membership.community, prefix, FROM_EACH_SOURCE)
    found += [hit.title for hit in suggest_pages(member, prefix, FROM_EACH_SOURCE)]
    distinct: dict[str, str] = {}
    for text in found + own:
        distinct.setdefault(text.casefold(), text)
    return list(distinct.values())[:LIMIT]

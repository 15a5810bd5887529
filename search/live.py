from django.db.models import QuerySet
from django.template.loader import render_to_string

from community import overview, recommending
from community.models import Member, Membership, Search
from kith.live import Watch
from kith.live.events import Ids
from kith.prepared import Prepared
from pages.query import Filters
from search import query
from search.searching import Searching


class ResultsWatch(Watch[Member]):
    """Links that colleagues have found for a search since its page was sent."""

    def topics(self) -> list[str]:
        self.search = self._search()
        if self.search.membership is None:
            raise Membership.DoesNotExist
        self.has_news = False
        words = Filters.parse(self.search.text).words
        self.lookout = recommending.Lookout(self.search.membership, words)
        return self.lookout.topics

    def is_affected_by(self, events: list[Ids]) -> bool:
        return any(
            # An event with no link says that something was taken back.
            self.lookout.notices(event) if "link" in event else self.has_news
            for event in events
            if event.get("by") != self.search.membership_id
        )

    def render(self) -> str:
        search = self._search()
        assert search.membership is not None
        asked = query.parse(self.member, search.text)
        searching = Searching(self.member, search.membership, asked, search)
        shown = set(search.recommendations.values_list("link", flat=True))
        links, _ = searching.recommend(promoted_only=True)
        unseen = {item.link.pk: item for item in links if item.link.pk not in shown}
        fresh = overview.news_for(search.membership, list(unseen), since=search.at)
        results = searching.from_community([item for pk, item in unseen.items() if pk in fresh])
        self.has_news = bool(results)
        context = {"results": results, "asked": asked}
        return render_to_string("search/_news.html", context).strip()

    def _search(self) -> Search:
        pk = int(self.key) if self.key.isdecimal() and len(self.key) < 19 else 0
        if search := _search_of.first(self.member.pk, pk):
            return search
        raise Search.DoesNotExist


@Prepared
def _search_of(member_id: int, pk: int) -> QuerySet[Search]:
    return Search.objects.filter(member=member_id, pk=pk).select_related("membership__community")

from datetime import UTC, datetime

from django.core.exceptions import ObjectDoesNotExist
from django.template.loader import render_to_string

from community.models import Member
from kith.live import Watch
from profiles.scouting import feed, overview


class FeedWatch(Watch[Member]):
    """Beside "For you": whether scouts are out, and how many finds the page does not show yet.

    The key is the time at which the page was made.
    """

    def topics(self) -> list[str]:
        try:
            self._since = datetime.fromtimestamp(float(self.key), UTC)
        except (ValueError, OverflowError, OSError):
            raise ObjectDoesNotExist from None
        return [feed.topic(self.member.pk)]

    def render(self) -> str:
        member = Member.objects.get(pk=self.member.pk)  # Their lists may have changed.
        context = {
            "new": sum(find.found_at > self._since for find in feed.best(member)),
            "is_scouting": overview.is_scouting(member),
        }
        return render_to_string("scouting/_news.html", context)

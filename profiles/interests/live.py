from django.template.loader import render_to_string

from community.models import Member
from kith.live import Watch
from profiles.interests import queries
from profiles.interests.overview import overview


class InterestsWatch(Watch[Member]):
    """The body of "My interests"."""

    def topics(self) -> list[str]:
        return [queries.topic(self.member.pk)]

    def render(self) -> str:
        return render_to_string("interests/_overview.html", overview(self.member))

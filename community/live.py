from django.template.loader import render_to_string

from community.actions.notices import notices_topic
from community.models import Member
from kith.live import Watch


class NoticesWatch(Watch[Member]):
    """The strip under the header of every page."""

    def topics(self) -> list[str]:
        return [notices_topic(self.member.pk)]

    def render(self) -> str:
        member = Member.objects.get(pk=self.member.pk)  # The socket's copy is as old as the socket.
        return render_to_string("community/_notices.html", {"user": member})

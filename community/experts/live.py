from django.template.loader import render_to_string

from community.experts.progress import progress_of
from community.models import Member, Membership
from community.models.sites import sites_topic
from kith.live import Watch


class SitesWatch(Watch[Member]):
    """A moderator's list of sites. The key is the community's slug."""

    def topics(self) -> list[str]:
        return [sites_topic(self._moderator().community_id)]

    def render(self) -> str:
        community = self._moderator().community
        context = {"slug": community.slug, "sites": progress_of(community)}
        return render_to_string("experts/_sites.html", context)

    def _moderator(self) -> Membership:
        # Compared here, for the key may hold characters that a database refuses.
        for membership in self.member.memberships.select_related("community"):
            if membership.is_moderator and membership.community.slug == self.key:
                return membership
        raise Membership.DoesNotExist

from typing import Any

from django.db.models import Count
from django.template.loader import render_to_string

from community.models import Member
from kith.live import Watch
from profiles.imports import actions, formats, reading
from profiles.models.imports import Import


class ImportWatch(Watch[Member]):
    """One import's progress or, with no key, the list of a member's imports."""

    def topics(self) -> list[str]:
        return [actions.imports_topic(self.member.pk)]

    def render(self) -> str:
        if not self.key:
            return render_to_string("imports/_list.html", list_context(self.member))
        # Compared as text, since the key may be anything.
        source = next((one for one in self.member.imports.all() if str(one.pk) == self.key), None)
        if source is None:
            return render_to_string("imports/_undone.html")
        return render_to_string("imports/_progress.html", progress_context(source))


def list_context(member: Member) -> dict[str, Any]:
    sources = member.imports.order_by("-started_at")
    return {"imports": [(source, formats.NAMES[source.format]) for source in sources]}


def progress_context(source: Import) -> dict[str, Any]:
    """What costs more as the import grows is only counted once it has ended."""
    return {
        "import": source,
        "kind": formats.NAMES[source.format],
        "unread": reading.waiting(source.member_id).count,
        "has_unread": source.visits.filter(page__read_at=None).exists,
        "unreached": source.visits.filter(page__content=None).values("page").distinct().count,
        "reasons": source.skips.values("reason").annotate(count=Count("pk")).order_by("-count"),
    }

from django.utils import timezone

from pages.hits import Hit
from profiles.finding.queries import find
from profiles.history.actions import Sighting, record_visit


def read(actor, title, text="", url=None, at=None):
    url = url or f"https://example.org/{actor.member.pages.count()}"
    sighting = Sighting(Hit.clean(url, title), at or timezone.now(), text or None)
    return record_visit(actor.member, sighting)


def titles(actor, query, **options):
    return [match.hit.title for match in find(actor.member, query, limit=50, **options).matches]


def strong(actor, query):
    return [m.hit.title for m in find(actor.member, query, limit=50).matches if m.is_strong]

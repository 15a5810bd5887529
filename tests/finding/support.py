from django.utils import timezone

from pages.hits import Hit
from profiles.finding.queries import find, find_strong
from profiles.history.actions import Sighting, record_visit
from profiles.history.signals import pages_changed


def read(actor, title, text="", url=None, at=None):
    url = url or f"https://example.org/{actor.member.pages.count()}"
    sighting = Sighting(Hit.clean(url, title), at or timezone.now(), text or None)
    return record_visit(actor.member, sighting)


def titles(actor, query, **options):
    return [match.hit.title for match in find(actor.member, query, limit=50, **options).matches]


def strong(actor, query):
    matches = [match for match in find(actor.member, query, limit=50).matches if match.is_strong]
    assert find_strong(actor.member, query) == matches
    return [match.hit.title for match in matches]


def bookmark(actor, title, url=None, at=None, **filing):
    """What an import of one bookmark leaves."""
    member = actor.member
    hit = Hit.clean(url or f"https://example.org/{member.pages.count()}", title)
    source = member.imports.create(digest=str(member.imports.count()), state="done")
    page, _ = member.pages.get_or_create(
        key=hit.address.key, defaults={"url": hit.url, "title": title, "visited_at": at}
    )
    page.visits.create(at=at, source=source)
    page.bookmarks.create(source=source, added_at=at, **filing)
    pages_changed.send(sender=None, member_id=member.pk, page_ids=[page.pk])

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from community.actions.forgetting import forget_links
from community.models import Member, Search
from community.privacy import is_off_limits
from kith import database, jobs
from kith.bulk import batches
from pages.hits import Hit
from profiles.history.signals import forgetting_pages, pages_changed, visits_ready
from profiles.models import Content, Page, Visit

READ_AGAIN_AFTER = timedelta(hours=12)
FORGET_BATCH = 500


@dataclass(frozen=True)
class Sighting:
    """A member was on a page."""

    hit: Hit
    at: datetime
    text: str | None = None  # What their browser showed, if they sent it
    search: Search | None = None


@transaction.atomic
def record_visit(member: Member, sighting: Sighting) -> Page | None:
    """Add to the member's history, unless the page is off limits. A repeat changes nothing."""
    database.lock(Member, member.pk)
    hit = sighting.hit
    if is_off_limits(member, hit.address, hit.title):
        return None
    page, is_new = member.pages.get_or_create(
        key=hit.address.key, defaults={"url": hit.url, "title": hit.title}
    )
    same = {"search": sighting.search} if sighting.search else {"at": sighting.at}
    if not page.visits.filter(**same).exists():
        page.visits.create(at=sighting.at, search=sighting.search)
        page.visited_at = max(sighting.at, page.visited_at or sighting.at)
        page.save(update_fields=["visited_at"])
    if is_new:
        pages_changed.send(sender=None, member_id=member.pk, page_ids=[page.pk])
    if sighting.text:
        _store(page, hit.title, sighting.text, Page.Reading.CAPTURED)
    elif _is_due_for_reading(page):
        jobs.enqueue("profiles.history.tasks.read_page", page_id=page.pk)
    visits_ready.send(sender=None, member_id=member.pk)
    return page


@transaction.atomic
def store_fetched(page_id: int, title: str, text: str) -> None:
    """Keep what a fetch found. With no text, the page keeps what it had, or is its title alone."""
    database.lock(Member, Page.objects.filter(pk=page_id).values_list("member", flat=True).first())
    page = Page.objects.exclude(reading=Page.Reading.CAPTURED).filter(pk=page_id).first()
    if page is None:
        return
    if text:
        _store(page, title, text, Page.Reading.FETCHED)
    else:
        if page.reading == Page.Reading.WAITING:
            page.reading = Page.Reading.TITLE_ONLY
        page.read_at = timezone.now()
        page.save(update_fields=["reading", "read_at"])
    visits_ready.send(sender=None, member_id=page.member_id)


@transaction.atomic
def forget_pages(member: Member, pages: QuerySet[Page]) -> int:
    """Forget these pages, with the member's opens of them. Returns how many there were."""
    database.lock(Member, member.pk)
    doomed = dict(pages.filter(member=member).values_list("pk", "key"))
    for page_ids in batches(doomed, FORGET_BATCH):
        forget_links(member, [doomed[pk] for pk in page_ids])
        _delete(member, page_ids)
    return len(doomed)


@transaction.atomic
def forget_visits(member: Member, visits: QuerySet[Visit]) -> None:
    """Forget these visits, and any page that is then left with none."""
    database.lock(Member, member.pk)
    # Not a join, for which SQLite would go through all of the member's pages.
    visits = visits.filter(Exists(member.pages.filter(pk=OuterRef("page"))))
    touched = list(visits.values_list("page", flat=True).distinct())
    visits.delete()
    latest = Visit.objects.filter(page=OuterRef("pk")).values("page").annotate(last=Max("at"))
    for page_ids in batches(touched, FORGET_BATCH):
        pages = Page.objects.filter(pk__in=page_ids)
        _delete(member, list(pages.filter(visits=None).values_list("pk", flat=True)))
        pages.update(visited_at=Subquery(latest.values("last")))


def _is_due_for_reading(page: Page) -> bool:
    is_stale = page.read_at is None or page.read_at < timezone.now() - READ_AGAIN_AFTER
    return is_stale and page.reading != Page.Reading.CAPTURED


def _store(page: Page, title: str, text: str, reading: Page.Reading) -> None:
    # A hit with no title of its own is named after its site, which must not replace a real one.
    title = page.title if title in {"", page.address.site} else title
    is_same = title == page.title and Content.objects.filter(page=page, text=text).exists()
    page.title, page.reading, page.read_at = title, reading, timezone.now()
    page.save(update_fields=["title", "reading", "read_at"])
    if not is_same:
        Content.objects.update_or_create(page=page, defaults={"text": text})
        pages_changed.send(sender=None, member_id=page.member_id, page_ids=[page.pk])


def _delete(member: Member, page_ids: list[int]) -> None:
    if page_ids:
        forgetting_pages.send(sender=None, member_id=member.pk, page_ids=page_ids)
        Page.objects.filter(pk__in=page_ids).delete()

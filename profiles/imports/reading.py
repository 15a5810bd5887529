"""Fetches imported pages in the background, for members who agreed to that.

The queue is the pages themselves: those that are waiting, newest first.
"""

import logging
import time

from django.db.models import Exists, OuterRef, Q, QuerySet

from community.models import Member
from community.privacy import is_off_limits
from kith.models import Job
from pages.fetching import FetchError, HostBusyError
from pages.reading import read
from profiles.history.actions import store_fetched
from profiles.imports import actions
from profiles.imports.pace import Pace
from profiles.models import Page, Visit
from profiles.models.history import PageQuerySet
from profiles.models.imports import Overlap

logger = logging.getLogger(__name__)

PAGES_IN_VIEW = 200  # How far past the pages of a busy site a round looks for others
SHIFT_SECONDS = 10  # Then other bulk work gets the thread.
LONGEST_NAP_SECONDS = 1

_AGREED = Q(Exists(Visit.objects.filter(page=OuterRef("pk"), source__reads_pages=True))) | Q(
    Exists(Overlap.objects.filter(visit__page=OuterRef("pk"), source__reads_pages=True))
)
_OPENED_LIVE = Exists(Visit.objects.filter(page=OuterRef("pk"), source=None))


def waiting(member_id: int) -> PageQuerySet:
    return Page.objects.filter(member=member_id, reading=Page.Reading.WAITING)


def line_up(member_id: int) -> None:
    """Make an unread imported page wait if, and only if, the member agreed to its being read."""
    unread = Page.objects.filter(~_OPENED_LIVE, member=member_id, read_at=None)
    _move(member_id, unread.filter(_AGREED, reading=Page.Reading.TITLE_ONLY), Page.Reading.WAITING)
    _move(member_id, unread.filter(~_AGREED, reading=Page.Reading.WAITING), Page.Reading.TITLE_ONLY)
    actions.announce(member_id)


def read_for_a_shift(member: Member) -> bool:
    """Returns whether pages are left."""
    queue = waiting(member.pk).filter(_AGREED).latest_first()
    end = time.monotonic() + SHIFT_SECONDS
    while pages := list(queue[:PAGES_IN_VIEW]):
        if time.monotonic() > end:
            return True
        busy_until: dict[str, float] = {}
        for page in pages:
            host = page.address.host
            if time.monotonic() > end:
                return True
            if host in busy_until or not queue.filter(pk=page.pk).exists():
                continue  # The member may have just stopped the reading.
            if wait := _read(member, page):
                busy_until[host] = time.monotonic() + wait
        if busy_until:
            nap = min(busy_until.values()) - time.monotonic()
            time.sleep(min(max(nap, 0), LONGEST_NAP_SECONDS))
    return False


def _read(member: Member, page: Page) -> float:
    """Settle the page, or return the seconds until its site may be asked."""
    if page.address.host in _hosts_that_members_wait_for():
        return LONGEST_NAP_SECONDS
    title = text = ""
    try:
        if not is_off_limits(member, page.address, page.title):  # The lists may have grown.
            document = read(page.address)
            # The imported title may be the member's own, and a fetch may meet a sign-in page.
            title = document.title if page.title == page.address.site else ""
            text = document.text
    except HostBusyError as busy:
        return busy.seconds
    except FetchError:
        pass
    except Exception:  # Or this one page would stand for ever at the head of the queue.
        logger.exception("Could not read imported page %d", page.pk)
    store_fetched(page.pk, title, text)
    return 0


def _hosts_that_members_wait_for() -> set[str]:
    """A page that someone has just opened gets its site's next turn."""
    opens = Job.objects.filter(kind="profiles.history.tasks.read_page", error="")
    page_ids = [arguments["page_id"] for arguments in opens.values_list("arguments", flat=True)]
    return {page.address.host for page in Page.objects.filter(pk__in=page_ids).only("url")}


def _move(member_id: int, pages: QuerySet[Page], reading: Page.Reading) -> None:
    pace = Pace(member_id)
    for ids in pace.batches(iter(list(pages.values_list("pk", flat=True)))):
        with pace.turn():
            Page.objects.filter(pk__in=ids, read_at=None).update(reading=reading)

from datetime import UTC, datetime
from typing import Annotated

from django.core.exceptions import ValidationError
from django.utils import timezone
from ninja import Body, Field, Query, Router, Schema, Status

from community.actions.forgetting import forget_links
from community.http import MemberRequest
from kith.schemas import DONE, NO_CONTENT, Window
from pages.api import hit_from_request
from pages.hits import Hit
from pages.text.extraction import read_html
from profiles.history import actions
from profiles.interests.queries import top_interests

MAX_VISITS = 100
MAX_HTML_CHARACTERS = 5_000_000

router = Router(tags=["history"])


class VisitIn(Schema):
    url: str
    title: str | None = None
    html: str | None = Field(None, max_length=MAX_HTML_CHARACTERS)
    at: datetime | None = Field(None, description="UTC, unless it has an offset. Default: now.")


class Skipped(Schema):
    index: int
    reason: str


class VisitsOut(Schema):
    added: int
    skipped: list[Skipped]


class HistoryItem(Schema):
    url: str
    title: str
    at: datetime | None
    interest: int | None


class History(Schema):
    count: int
    items: list[HistoryItem]


@router.post("/visits", response=VisitsOut)
def add_visits(
    request: MemberRequest, visits: Annotated[list[VisitIn], Body(..., max_length=MAX_VISITS)]
) -> VisitsOut:
    """Add visits to the member's private history. One bad visit does not cost the others."""
    skipped = []
    for index, visit in enumerate(visits):
        try:
            if not actions.record_visit(request.user, _sighting(visit)):
                raise ValidationError("The page is always private.")
        except ValidationError as error:
            skipped.append(Skipped(index=index, reason=error.messages[0]))
    return VisitsOut(added=len(visits) - len(skipped), skipped=skipped)


@router.get("/history", response=History)
def history(request: MemberRequest, window: Annotated[Window, Query(...)]) -> History:
    """One item for each page, newest first."""
    pages = request.user.pages.latest_first()
    rows = list(pages.values_list("pk", "url", "title", "visited_at")[window.rows])
    interests = top_interests([pk for pk, *_ in rows])
    items = [
        HistoryItem(url=url, title=title, at=at, interest=interests.get(pk))
        for pk, url, title, at in rows
    ]
    return History(count=pages.count(), items=items)


@router.delete("/history", response=NO_CONTENT)
def forget(request: MemberRequest, url: str) -> Status[None]:
    """Forget the page, with this member's opens of it."""
    key = hit_from_request(url).address.key
    if not actions.forget_pages(request.user, request.user.pages.filter(key=key)):
        forget_links(request.user, [key])  # It may have been shared without being visited.
    return DONE


def _sighting(visit: VisitIn) -> actions.Sighting:
    hit = hit_from_request(visit.url, visit.title or "")
    now = timezone.now()
    at = visit.at or now
    if at.year < 1971:
        raise ValidationError("The time is before 1971.")
    at = min(now, at if at.tzinfo else at.replace(tzinfo=UTC))
    if not visit.html:
        return actions.Sighting(hit, at)
    document = read_html(visit.html, hit.url)
    return actions.Sighting(Hit.clean(hit.url, visit.title or document.title), at, document.text)

from datetime import UTC, datetime
from typing import Annotated

from django.core.exceptions import ValidationError
from ninja import Field, Query, Router, Schema, Status
from pydantic import AfterValidator

from community.forms import clean_site
from community.http import MemberRequest
from community.models.observations import MAX_QUERY_LENGTH
from kith.schemas import DONE, NO_CONTENT
from pages.api import hit_from_request
from profiles.finding import forgetting
from profiles.finding.queries import MAX_MATCHES, Found, find
from profiles.finding.saving import check_keepable

router = Router(tags=["history"])


def _aware(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 9000:
        raise ValueError("The year must be from 1970 to 8999.")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_aware)]


class SearchIn(Schema):
    q: str = Field(max_length=MAX_QUERY_LENGTH, pattern=r"^[^\x00]*$")
    limit: int = Field(10, ge=1, le=100)
    offset: int = Field(0, ge=0, le=MAX_MATCHES)
    since: Moment | None = Field(None, description="UTC, unless it has an offset.")


class MatchOut(Schema):
    url: str = Field(validation_alias="hit.url")
    title: str = Field(validation_alias="hit.title")
    snippet: str = Field(validation_alias="hit.snippet")
    at: datetime | None = Field(validation_alias="visited_at")
    strong: bool = Field(validation_alias="is_strong")


class FoundOut(Schema):
    count: int = Field(validation_alias="total")
    items: list[MatchOut] = Field(validation_alias="matches")
    has_more: bool
    partial: bool = Field(
        validation_alias="is_partial", description="No page has all of the words."
    )
    correction: str | None


class PeriodIn(Schema):
    start: Moment | None = Field(None, description="UTC, unless it has an offset.")
    end: Moment | None = Field(None, description="The first moment that is kept.")
    everything: bool = Field(False, description="In place of both. Includes undated visits.")


class Forgotten(Schema):
    pages: int


class ExpiryInOut(Schema):
    days: int | None = Field(
        ge=1, le=forgetting.MAX_EXPIRY_DAYS, description="Null keeps everything."
    )


class PageIn(Schema):
    url: str
    title: str = ""


@router.get("/history/search", response=FoundOut)
def search_history(request: MemberRequest, asked: Query[SearchIn]) -> Found:
    """Search the full text of the member's pages, best first. The search is not recorded."""
    return find(request.user, asked.q, limit=asked.limit, offset=asked.offset, since=asked.since)


@router.delete("/history/site", response=Forgotten)
def forget_site(request: MemberRequest, site: str) -> Forgotten:
    """Forget every page on a site or its subdomains, with the member's opens of them."""
    return Forgotten(pages=forgetting.forget_site(request.user, clean_site(site)))


@router.delete("/history/time", response=NO_CONTENT)
def forget_period(request: MemberRequest, period: Query[PeriodIn]) -> Status[None]:
    """Forget the visits, searches, opens and shares of a stretch of time."""
    if period.everything == bool(period.start or period.end):
        raise ValidationError("Give a start, an end or both, or else everything=true.")
    if period.start and period.end and period.end <= period.start:
        raise ValidationError("The end must be after the start.")
    forgetting.Traces.between(request.user, period.start, period.end).forget()
    return DONE


@router.get("/history/expiry", response=ExpiryInOut)
def expiry(request: MemberRequest) -> ExpiryInOut:
    """How long the member's history is kept."""
    return ExpiryInOut(days=forgetting.expiry_days(request.user))


@router.put("/history/expiry", response=ExpiryInOut)
def set_expiry(request: MemberRequest, body: ExpiryInOut) -> ExpiryInOut:
    """Forget what is older than this, now and from now on. Bookmarks and shares stay."""
    forgetting.set_expiry(request.user, body.days)
    return body


@router.post("/visits/check", response=NO_CONTENT)
def check_visit(request: MemberRequest, body: PageIn) -> Status[None]:
    """Ask whether Kith would keep a page, before sending its text. A 400 says why not."""
    check_keepable(request.user, hit_from_request(body.url, body.title))
    return DONE

from typing import Annotated, Literal

from django.core.exceptions import ValidationError
from ninja import Field, Query, Router, Schema

from community.http import MemberRequest, chosen_membership
from pages.engines import Outcome
from search import query, suggesting
from search.forms import LANGUAGE_PATTERN, MAX_PAGE
from search.searching import Searching, not_yet_shown

router = Router(tags=["search"])


class SearchIn(Schema):
    q: str
    community: str | None = None
    private: bool = False
    web: bool = True
    page: int = Field(1, ge=1, le=MAX_PAGE)
    time: Literal["", "day", "week", "month", "year"] = ""
    lang: str = Field("", pattern=LANGUAGE_PATTERN)
    safe: Literal["off", "moderate", "strict"] = "moderate"


class HitOut(Schema):
    url: str = Field(validation_alias="hit.url")
    title: str = Field(validation_alias="hit.title")
    snippet: str = Field(validation_alias="hit.snippet")
    token: str


class CommunityHitOut(HitOut):
    promoted: bool = Field(validation_alias="recommended.promoted")
    reason: str = Field(validation_alias="recommended.reason")
    by: list[str] = Field(validation_alias="recommended.by")
    note: str = Field(validation_alias="recommended.note")


class PersonOut(Schema):
    name: str = Field(validation_alias="membership.name")
    reason: str
    promoted: bool


class EngineOut(Schema):
    name: str
    ok: bool
    error: str | None

    @staticmethod
    def resolve_error(outcome: Outcome) -> str | None:
        return outcome.error or None


class SearchOut(Schema):
    mine: list[HitOut]
    community: list[CommunityHitOut]
    people: list[PersonOut]
    web: list[HitOut]
    engines: list[EngineOut]


@router.get("/search", response=SearchOut)
def search(request: MemberRequest, given: Annotated[SearchIn, Query(...)]) -> dict[str, object]:
    """Search the member's history, their community and the web."""
    asked = query.parse(
        request.user,
        given.q,
        private=given.private,
        page=given.page,
        time_range=given.time,
        language=given.lang,
        safe_search=given.safe,
    )
    if not asked.text:
        raise ValidationError("Say what to search for, in q.")
    searching = Searching(request.user, chosen_membership(request.user, given.community), asked)
    links, people = searching.recommend()
    searching.record(links)
    mine = searching.find_mine(10).matches
    strong, weak = searching.from_sites(5) if given.page == 1 else ([], [])
    shown: set[str] = set()
    web, outcomes = searching.whole_web() if given.web else ([], [])
    return {
        "mine": searching.from_history(mine),
        "community": searching.from_community(links),
        "people": people,
        "web": [result for part in [strong, web, weak] for result in not_yet_shown(part, shown)],
        "engines": outcomes,
    }


@router.get("/suggestions", response=list[str])
def suggestions(request: MemberRequest, q: str) -> list[str]:
    """Completions for what has been typed so far."""
    return suggesting.suggest(request.user, q)

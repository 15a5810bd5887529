"""What a member asked for."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from community.models import Member
from community.models.observations import MAX_QUERY_LENGTH
from community.privacy import is_private_text
from pages.engines import Query
from pages.query import Filters
from pages.text.plain import one_line

# Also in full width, as East Asian keyboards type it, and beside an invisible direction mark.
_INVISIBLE = r"[\u200b-\u200f]"
_PRIVATE_MARK = re.compile(rf"(?:^|\s|{_INVISIBLE})+[!！][pｐ](?=$|\s|{_INVISIBLE})", re.IGNORECASE)


@dataclass(frozen=True)
class Asked:
    typed: str
    web: Query  # With its text as the engines get it
    filters: Filters
    is_private: bool
    is_switched_private: bool

    @property
    def text(self) -> str:
        return self.web.text


def parse(
    member: Member,
    typed: str,
    *,
    private: bool = False,
    page: int = 1,
    time_range: str = "",
    language: str = "",
    safe_search: str = "moderate",
) -> Asked:
    if len(typed) > MAX_QUERY_LENGTH:
        raise ValidationError(
            f"A search may be {MAX_QUERY_LENGTH} characters long at most. "
            f"This one has {len(typed):,}."
        )
    typed = one_line(typed, MAX_QUERY_LENGTH)
    text = " ".join(_PRIVATE_MARK.sub(" ", typed).split())
    return Asked(
        typed=typed,
        web=Query(text, page, time_range, language, safe_search),
        filters=Filters.parse(text),
        is_private=private or wants_privacy(member, typed),
        is_switched_private=private,
    )


def wants_privacy(member: Member, typed: str) -> bool:
    return bool(_PRIVATE_MARK.search(typed)) or is_private_text(member, typed)

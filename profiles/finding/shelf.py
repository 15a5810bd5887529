"""A member's pages, as the index sees them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from kith.prepared import Prepared
from pages.index import Document
from profiles.models import Page


@dataclass(slots=True)
class Shelved(Document):
    """Its text is the page's own, followed by how the member filed it."""

    visited_at: datetime | None = None


def shelf_of(member_id: int) -> str:
    return f"member {member_id}"


def load(member_id: int, page_ids: list[int]) -> list[Shelved]:
    """Those of these pages that the member has, in the same order."""
    if not page_ids:
        return []
    found: dict[int, Shelved] = {}
    texts: dict[int, list[str | None]] = defaultdict(list)
    for owner, pk, url, title, visited_at, text, note, tags, folder in _with_filing(page_ids):
        if owner == member_id:
            found[pk] = Shelved(pk, url, title, visited_at=visited_at)
            texts[pk] += [text, note, *(tags or ()), folder]
    for pk, page in found.items():
        page.text = "\n".join(dict.fromkeys(filter(None, texts[pk])))
    return [found[pk] for pk in page_ids if pk in found]


@Prepared
def _with_filing(page_ids: list[int]) -> QuerySet[Page, Any]:
    """A row for each of a page's bookmarks, or one if it has none."""
    # Asked for by id alone: given the member too, SQLite would rather scan all of their pages.
    return Page.objects.filter(pk__in=page_ids).values_list(
        *["member", "pk", "url", "title", "visited_at", "content__text"],
        *["bookmarks__note", "bookmarks__tags", "bookmarks__folder"],
    )

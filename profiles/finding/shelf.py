"""A member's pages, as the index sees them."""

from dataclasses import dataclass
from datetime import datetime

from pages.index import Document
from profiles.models import Page
from profiles.models.imports import Bookmark


@dataclass(frozen=True, slots=True)
class Shelved(Document):
    """Its text is the page's own, followed by how the member filed it."""

    visited_at: datetime | None = None


def shelf_of(member_id: int) -> str:
    return f"member {member_id}"


def load(member_id: int, page_ids: list[int]) -> list[Shelved]:
    """Those of these pages that the member has, in the same order."""
    if not page_ids:
        return []
    # Asked for by id alone: given the member too, SQLite would rather scan all of their pages.
    pages = Page.objects.filter(pk__in=page_ids).values_list(
        "member", "pk", "url", "title", "content__text", "visited_at"
    )
    filed = _filing(page_ids)
    found = {
        pk: Shelved(pk, url, title, "\n".join([text or "", *filed.get(pk, ())]), visited_at)
        for owner, pk, url, title, text, visited_at in pages
        if owner == member_id
    }
    return [found[pk] for pk in page_ids if pk in found]


def _filing(page_ids: list[int]) -> dict[int, dict[str, None]]:
    """Each page's notes, tags and folders, once each and in order."""
    filed: dict[int, dict[str, None]] = {}
    bookmarks = Bookmark.objects.filter(page__in=page_ids)
    for pk, note, tags, folder in bookmarks.values_list("page", "note", "tags", "folder"):
        filed.setdefault(pk, {}).update(dict.fromkeys([note, *tags, folder]))
    return filed

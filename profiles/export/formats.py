"""A member's data as a stream of text."""

from collections.abc import Iterator
from datetime import datetime
from html import escape

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Exists, OuterRef
from django.utils import timezone

from community.models import Member
from kith.bulk import batches
from profiles.export.inventory import ACCOUNT, SECTIONS
from profiles.imports.formats.entries import FOLDER_SEPARATOR
from profiles.models import Page
from profiles.models.imports import Bookmark

VERSION = 1
HISTORY_FOLDER = "Kith history"
_BATCH = 500

_BOOKMARKS_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


def as_json(member: Member) -> Iterator[str]:
    """One object, with a list for each section and a line for each row."""
    encode = DjangoJSONEncoder().encode
    account = {name: getattr(member, name) for name in ACCOUNT}
    yield f'{{"kith_export": {VERSION},\n"exported_at": {encode(timezone.now())},\n'
    yield f'"account": {encode(account)}'
    for name, section in SECTIONS.items():
        yield f',\n"{name}": ['
        for number, row in enumerate(section.rows(member)):
            yield f"{',' if number else ''}\n  {encode(row)}"
        yield "]"
    yield "}\n"


def as_bookmarks(member: Member) -> Iterator[str]:
    """The file that browsers import: bookmarks in their folders, and other pages in one more."""
    yield _BOOKMARKS_HEAD
    inside: list[str] = []
    for folder, link in _filed_links(member):
        while inside != folder[: len(inside)]:
            inside = inside[:-1]
            yield "</DL><p>\n"
        for name in folder[len(inside) :]:
            yield f"<DT><H3>{escape(name)}</H3>\n<DL><p>\n"
        yield link
        inside = folder
    yield "</DL><p>\n" * (len(inside) + 1)


def _filed_links(member: Member) -> Iterator[tuple[list[str], str]]:
    # Two imports may have brought the same bookmark. The later one counts.
    rows = Bookmark.objects.filter(page__member=member).order_by("pk")
    latest = {(folder, page): pk for folder, page, pk in rows.values_list("folder", "page", "pk")}
    ids = [latest[place] for place in sorted(latest, key=lambda place: _path(place[0]))]
    for batch in batches(ids, _BATCH):
        found = Bookmark.objects.select_related("page").in_bulk(batch)
        for mark in filter(None, map(found.get, batch)):
            yield _path(mark.folder), _link(mark.page, mark.added_at, mark.tags, mark.note)

    is_filed = Exists(Bookmark.objects.filter(page=OuterRef("pk")))
    ids = list(member.pages.filter(~is_filed).order_by("pk").values_list("pk", flat=True))
    for batch in batches(ids, _BATCH):
        for page in Page.objects.filter(pk__in=batch).order_by("pk"):
            yield [HISTORY_FOLDER], _link(page, page.visited_at, [], "")


def _path(folder: str) -> list[str]:
    return folder.split(FOLDER_SEPARATOR) if folder else []


def _link(page: Page, at: datetime | None, tags: list[str], note: str) -> str:
    attributes = {"HREF": page.url, "ADD_DATE": at and int(at.timestamp()), "TAGS": ",".join(tags)}
    written = " ".join(f'{k}="{escape(str(value))}"' for k, value in attributes.items() if value)
    return f"<DT><A {written}>{escape(page.title)}</A>\n" + (note and f"<DD>{escape(note)}\n")

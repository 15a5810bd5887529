from datetime import datetime

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, Schema, Status, UploadedFile

from community.http import MemberRequest
from kith.schemas import DONE, NO_CONTENT, Id, Window
from profiles.imports import actions
from profiles.models.imports import Import, Skip

router = Router(tags=["imports"])


class ImportOut(Schema):
    id: int
    file_name: str
    format: str
    state: Import.State
    started_at: datetime
    reads_pages: bool
    entries: int | None
    imported: int
    duplicates: int
    skipped: int
    failure: str
    remarks: list[str]


class SkipOut(Schema):
    place: str
    reason: str
    label: str


class ReadingIn(Schema):
    reads_pages: bool


@router.get("/imports", response=list[ImportOut])
def list_imports(request: MemberRequest, window: Query[Window]) -> list[Import]:
    """The member's imports with their progress, newest first."""
    return list(request.user.imports.order_by("-started_at")[window.rows])


@router.post("/imports", response={202: ImportOut})
def start_import(
    request: MemberRequest, file: File[UploadedFile | None] = None, reads_pages: bool = False
) -> Status[Import]:
    """Queue a history or bookmarks file. With `reads_pages`, its pages are fetched too."""
    if file is None:
        raise ValidationError("Send the file as multipart form data, in a field called file.")
    return Status(202, actions.start(request.user, file, reads_pages=reads_pages))


@router.get("/imports/{import_id}/skipped", response=list[SkipOut])
def list_skipped(request: MemberRequest, import_id: Id, window: Query[Window]) -> list[Skip]:
    """The entries that an import left out, each with its reason."""
    return list(_own(request, import_id).skips.order_by("pk")[window.rows])


@router.patch("/imports/{import_id}", response=NO_CONTENT)
def choose_reading(request: MemberRequest, import_id: Id, choice: ReadingIn) -> Status[None]:
    """Start or stop the fetching of an import's pages."""
    actions.choose_reading(_own(request, import_id), reads_pages=choice.reads_pages)
    return DONE


@router.delete("/imports/{import_id}", response=NO_CONTENT)
def undo_import(request: MemberRequest, import_id: Id) -> Status[None]:
    """Remove what only this import brought. It is listed as `undoing` until that is done."""
    actions.undo(_own(request, import_id))
    return DONE


def _own(request: MemberRequest, import_id: int) -> Import:
    return get_object_or_404(request.user.imports, pk=import_id)

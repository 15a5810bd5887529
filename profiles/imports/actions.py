"""What a member can do about imports. The long parts are left to the worker."""

import hashlib
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from community.actions.sharing import share_link
from community.models import Member, Membership
from community.privacy import is_off_limits
from kith import jobs, live
from pages.hits import Hit
from pages.text.plain import one_line
from profiles.imports import formats, limits
from profiles.imports.formats.entries import RefusedError
from profiles.models import Page
from profiles.models.imports import MAX_NAME_LENGTH, Import, uploads_folder

UNFINISHED = [Import.State.IMPORTING, Import.State.UNDOING]


def start(member: Member, file: "File[bytes]", *, reads_pages: bool) -> Import:
    """Recognise the file and queue its import. Raises ValidationError, naming the cause."""
    if file.size > limits.MAX_FILE_BYTES:
        raise ValidationError(limits.TOO_LARGE)
    with TemporaryDirectory(dir=uploads_folder()) as folder:
        copy = Path(folder, "upload")
        try:
            digest = _save(file, copy)
            with formats.opened(copy) as contents:
                format_name = contents.format
        except RefusedError as refusal:
            raise ValidationError(str(refusal)) from None
        name = one_line(Path(file.name or "").name, MAX_NAME_LENGTH)
        with transaction.atomic():
            source = _open_record(member, digest, file_name=name, format=format_name)
            source.reads_pages |= reads_pages
            source.save()
            copy.replace(source.upload)
            queue_work(source)
    return source


@transaction.atomic
def undo(source: Import) -> None:
    """Stop the import if it is running, and remove what only it brought."""
    source.state = Import.State.UNDOING
    Import.objects.filter(pk=source.pk).update(state=source.state, reads_pages=False)
    source.upload.unlink(missing_ok=True)
    queue_work(source)


@transaction.atomic
def choose_reading(source: Import, *, reads_pages: bool) -> None:
    """Agree to the import's pages being fetched, or stop that."""
    chosen = Import.objects.filter(pk=source.pk).exclude(state=Import.State.UNDOING)
    chosen.update(reads_pages=reads_pages)
    queue_line_up(source.member_id)
    announce(source.member_id)


def share(membership: Membership, pages: Iterable[Page]) -> int:
    """Share the titles and addresses that the member previewed. Returns how many were shared."""
    hits = [Hit(page.address, page.title) for page in pages if is_shareable(page)]
    for hit in hits:
        share_link(membership, hit)
    return len(hits)


def is_shareable(page: Page) -> bool:
    return not is_off_limits(page.member, page.address, page.title)


def queue_work(source: Import) -> None:
    jobs.enqueue(
        "profiles.imports.tasks.advance",
        import_id=source.pk,
        lane=_lane(source.member_id),
        bulk=source.state == Import.State.IMPORTING,
    )
    announce(source.member_id)


def queue_line_up(member_id: int) -> None:
    kind = "profiles.imports.tasks.line_up_pages"
    jobs.enqueue(kind, member_id=member_id, lane=_lane(member_id), bulk=True)


def imports_topic(member_id: int) -> str:
    return live.member_topic(member_id, "imports")


def announce(member_id: int) -> None:
    live.publish(imports_topic(member_id))


def tidy_up() -> None:
    """Take up imports whose job has given up, and delete files that a crash left behind."""
    unfinished = list(Import.objects.filter(state__in=UNFINISHED))
    for source in unfinished:
        queue_work(source)
    wanted = {source.upload for source in unfinished}
    long_ago = (timezone.now() - timedelta(hours=1)).timestamp()
    for path in uploads_folder().rglob("*"):
        is_upload = path.is_file() and path.suffix != ".lock"
        if is_upload and path not in wanted and path.stat().st_mtime < long_ago:
            path.unlink()


def _lane(member_id: int) -> str:
    return f"imports {member_id}"


def _save(file: "File[bytes]", path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("wb") as copy:
        for chunk in file.chunks(limits.MB):
            digest.update(chunk)
            copy.write(chunk)
            if copy.tell() > limits.MAX_FILE_BYTES:  # A pipe has no size to check beforehand.
                raise RefusedError(limits.TOO_LARGE)
    return digest.hexdigest()


def _open_record(member: Member, digest: str, **described: str) -> Import:
    others = member.imports.filter(state=Import.State.IMPORTING).exclude(digest=digest)
    if others.count() >= limits.MAX_UNFINISHED:
        raise ValidationError(
            f"You have {limits.MAX_UNFINISHED} imports under way, which is the limit. "
            "Try again when one has ended."
        )
    source, _ = Import.objects.select_for_update().get_or_create(
        described, member=member, digest=digest
    )
    if source.state == Import.State.UNDOING:
        raise ValidationError("That file’s import is being undone. Try again when it is gone.")
    if source.state != Import.State.IMPORTING:
        source.skips.all().delete()
        source.imported_before += source.imported
        source.imported = source.duplicates = source.skipped = source.attempts = 0
        source.state, source.failure = Import.State.IMPORTING, ""
        source.started_at = timezone.now()
    return source

# ruff: noqa: N999  # A command takes its name from its module.
import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.management import CommandError, CommandParser

from community.management.members import member_named
from community.models import Member
from kith.commands import KithCommand
from profiles.imports import actions, formats, running
from profiles.imports.formats.databases import with_latest_visits
from profiles.models.imports import Import, uploads_folder

SKIPS_LISTED = 20


class Command(KithCommand):
    help = "Import a member's history or bookmarks. The kind of file is recognised by its content."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--member", required=True, metavar="NAME")
        parser.add_argument(
            "--no-fetch", action="store_true", help="keep titles only, and fetch none of the pages"
        )
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, file: Path, member: str, no_fetch: bool, **options: Any) -> str:
        source = _import(member_named(member), file, reads_pages=not no_fetch)
        for remark in source.remarks:
            self.stderr.write(remark, style_func=str)
        if options["json"]:
            fields = ["format", "imported", "duplicates", "skipped"]
            return json.dumps({field: getattr(source, field) for field in fields})
        return "\n".join(_summary(source))


def _import(member: Member, path: Path, *, reads_pages: bool) -> Import:
    """Does the work here, so no server is needed. If this is killed, a server finishes it."""
    with running.lock(member.pk):
        with with_latest_visits(path, uploads_folder()) as whole, whole.open("rb") as file:
            try:
                import_id = actions.start(member, File(file), reads_pages=reads_pages).pk
            except ValidationError as error:
                raise CommandError(error.messages[0]) from None
        running.advance(import_id)
    source = Import.objects.filter(pk=import_id).first()
    if source is None or source.state != Import.State.DONE:
        raise CommandError((source and source.failure) or "The import was undone as it ran.")
    return source


def _summary(source: Import) -> list[str]:
    lines = [
        f"{formats.NAMES[source.format]}: {source.imported:,} imported, "
        f"{source.duplicates:,} already there, {source.skipped:,} skipped."
    ]
    skips = source.skips.order_by("pk")[:SKIPS_LISTED]
    lines += [f"  Skipped {skip.place}: {skip.reason} {skip.label}".rstrip() for skip in skips]
    if source.skipped > SKIPS_LISTED:
        lines.append(f"  The rest are listed at {settings.BASE_URL}{source.get_absolute_url()}")
    if source.reads_pages:
        lines.append("The server will read the pages in the background.")
    return lines

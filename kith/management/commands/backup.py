from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from kith.backup import archive
from kith.backup.saving import back_up
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Write the whole installation to a file. The server can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as kith.jsonl.gz")

    def handle(self, file: Path, **_: Any) -> str:
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        if file.exists() and not _is_replaceable(file):
            raise CommandError(f"{file} exists and is not a Kith backup. Choose another name.")
        back_up(file)
        return f"Backed up to {file}. It holds every member's private data: keep it safe."


def _is_replaceable(file: Path) -> bool:
    try:
        return file.is_file() and bool(not file.stat().st_size or archive.read_header(file))
    except CommandError:
        return False

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from kith.backup.restoring import restore
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Restore a backup, from either database into either. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="replace the data that is there")

    def handle(self, file: Path, force: bool, **_: Any) -> str:
        restore(file, overwrite=force)
        return f"Restored {file}. Start Kith with `kith serve`."

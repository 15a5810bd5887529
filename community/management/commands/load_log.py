from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from community.actions import joining, seeding
from community.clicklog import BadLogError, Click, Skipped, read_log
from community.models import Membership
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Seed a community from JSON Lines of t, member, query, url and title, gzipped or not."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--community", metavar="SLUG", required=True, help="created if it is new"
        )
        parser.add_argument(
            "--sharing",
            choices=[Membership.Sharing.NAMED.value, Membership.Sharing.ANONYMOUS.value],
            default=Membership.Sharing.ANONYMOUS.value,
            help="for those who are not in the community yet (default: %(default)s)",
        )

    def handle(self, file: Path, community: str, sharing: str, **_: Any) -> str:
        try:
            with file.open("rb") as log:
                lines = _with_progress(log, file.stat().st_size)
                target = joining.ensure_community(community)
                counts = seeding.load_clicks(target, lines, sharing, self._report)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except BadLogError as error:
            raise CommandError(f"{error} The lines before it were loaded.") from None
        if not counts["loaded"] and not counts["duplicates"]:
            raise CommandError(
                "No line could be loaded. Each must be a JSON object: t, member, query, url, title."
            )
        return (
            f"Loaded {counts['loaded']:,} opens into {target.slug}; "
            f"{counts['duplicates']:,} were there already and {counts['skipped']:,} skipped."
        )

    def _report(self, skipped: Skipped) -> None:
        with tqdm.external_write_mode():
            self.stderr.write(f"Skipped line {skipped.line}: {skipped.reason}")


def _with_progress(log: BufferedReader, size: int) -> Iterator[Click | Skipped]:
    with tqdm(total=size, unit="B", unit_scale=True, disable=None, leave=False) as bar:
        for line in read_log(log):
            if size and not line.line % 100:  # A pipe has neither size nor position.
                bar.update(log.tell() - bar.n)
            yield line

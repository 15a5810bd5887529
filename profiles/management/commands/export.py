from typing import Any

from django.core.management import CommandParser

from community.management.members import member_named
from kith.commands import KithCommand
from profiles.export.actions import export_for_administrator


class Command(KithCommand):
    help = "Print all that is stored about a member, as JSON. The member is told."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--member", required=True, metavar="NAME")

    def handle(self, member: str, **_: Any) -> None:
        for piece in export_for_administrator(member_named(member)):
            self.stdout.write(piece, ending="")

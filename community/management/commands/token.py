from typing import Any

from django.core.management import CommandParser

from community.actions import credentials
from community.management.members import member_named
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Print a new API token for a member. The member is told."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **_: Any) -> str:
        return credentials.grant_token(member_named(name))

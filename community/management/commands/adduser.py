import os
import sys
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.db import transaction

from community.actions import joining
from community.models import Member, Membership
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Create a member. The password comes from KITH_PASSWORD, or from a prompt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="make an administrator")
        parser.add_argument("--community", metavar="SLUG", help="created if it is new")
        parser.add_argument(
            "--sharing",
            choices=Membership.Sharing.values,
            default="",
            help="default: nothing is shared until the member chooses",
        )

    def handle(self, name: str, admin: bool, community: str | None, sharing: str, **_: Any) -> str:
        if sharing and not community:
            raise CommandError("--sharing needs --community.")
        member = Member(username=name, is_staff=admin, is_superuser=admin)
        try:
            member.full_clean(exclude=["password"])
            password = _password()
            validate_password(password, member)
            member.set_password(password)
            with transaction.atomic():
                member.save()
                if community:
                    joining.join(
                        member, joining.ensure_community(community), sharing, moderator=admin
                    )
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        return f"Created {member}" + (f" in {community}." if community else ".")


def _password() -> str:
    if password := os.environ.get("KITH_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise CommandError("Set KITH_PASSWORD, or run this in a terminal.")
    password = getpass()
    if password != getpass("Password again: "):
        raise CommandError("The passwords differ.")
    return password

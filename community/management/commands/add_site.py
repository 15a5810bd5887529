from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from community.experts import actions
from community.models import Community
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Queue a site for indexing: its sitemap and the links beneath the URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url")
        parser.add_argument("--community", metavar="SLUG", required=True)
        parser.add_argument(
            "--max-pages", metavar="N", type=int, help=f"{actions.USUAL_PAGES} unless given"
        )
        parser.add_argument("--name", default="", help="what members see beside its pages")
        parser.add_argument(
            "--ask-token", action="store_true", help="ask for a read-only token or header"
        )

    def handle(self, url: str, community: str, max_pages: int | None, **options: Any) -> str:
        owner = Community.objects.filter(slug=community).first()
        if owner is None:
            raise CommandError(f"There is no community called {community!r}.")
        # Not an argument, which would show in the process list and the shell's history.
        secret = getpass("Token or header: ") if options["ask_token"] else ""
        try:
            site = actions.add_site(owner, url, max_pages, name=options["name"], secret=secret)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        return (
            f"Queued {site}, up to {site.max_pages:,} pages. Kith reads it while the server runs; "
            f"moderators of {owner} can follow that under Sites."
        )

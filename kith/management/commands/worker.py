from typing import Any

from django.conf import settings
from django.core.management import CommandError

from kith import database, worker
from kith.commands import KithCommand


class Command(KithCommand):
    help = "Run a Celery worker, for scaled mode."

    def handle(self, **_: Any) -> None:
        if not settings.IS_SCALED:
            raise CommandError(
                "`kith serve` runs its own worker. "
                "Separate ones need KITH_DATABASE_URL and KITH_REDIS_URL."
            )
        database.migrate()
        self.stdout.write("The worker is running. Press Ctrl-C to stop.")
        self.stdout.flush()
        worker.work()

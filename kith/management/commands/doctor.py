from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string

from kith.commands import KithCommand


class Command(KithCommand):
    help = "Check the settings, database, worker, model and engines, and say how to mend each."

    def handle(self, **_: Any) -> None:
        faults = 0
        for check in settings.DOCTOR_CHECKS:
            for finding in import_string(check)():
                verdict = "FAULT" if finding.remedy else "ok"
                self.stdout.write(f"{verdict:6}{finding.subject:10}{finding.state}")
                if finding.remedy:
                    self.stdout.write(f"{'':16}{finding.remedy}")
                    faults += 1
        if faults:
            raise CommandError(f"Faults to mend: {faults}.")

from django.core.management import BaseCommand


class KithCommand(BaseCommand):
    """A command for the people who run Kith, without Django's options for developers."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

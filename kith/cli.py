"""The `kith` command. Most subcommands are the apps' management commands."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, ManagementUtility, get_commands
from django.db import DatabaseError
from django.utils.module_loading import import_string

from kith import database, outages
from kith.installation import Installation

COMMANDS = {
    "serve": "Serve the portal, with its worker",
    "demo": "Try a sample community, with no network",
    "worker": "Run a worker, for scaled mode",
    "adduser": "Create a member",
    "reset-password": "Print a one-time link for setting a password",
    "token": "Print a new API token",
    "import": "Import a member's history or bookmarks",
    "export": "Print all that is stored about a member",
    "mcp": "Let an assistant search, over MCP",
    "load-log": "Seed a community from a click log",
    "add-site": "Queue a site for indexing",
    "backup": "Write the whole installation to a file",
    "restore": "Restore a backup",
    "doctor": "Check the installation, and say how to mend it",
}
# These decide the settings, so they start Django themselves.
STANDALONE = {
    "serve": "kith.serving.main",
    "demo": "search.demo.main",
    "mcp": "search.assistant.main",
}
CREATE_THE_INSTALLATION = {"adduser"}
NEED_NO_INSTALLATION = {"makemigrations", "restore"}
HELP = {"-h", "--help"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kith.settings"
    # Requests and jobs already run side by side. More threads would only spin, at twice the CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.umask(0o077)  # Everything that Kith writes is private.
    command, *arguments = sys.argv[1:] or ["--help"]
    try:
        _run(command, arguments)
    except (CommandError, ImproperlyConfigured, OSError) as error:
        sys.exit(f"kith: {outages.explain(error) or error}")
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        advice = "After an upgrade, run `kith serve` first. After damage, use `kith restore`."
        sys.exit(f"kith: {outages.explain(error) or f'The database says: {cause}. {advice}'}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(command: str, arguments: list[str]) -> None:
    if command in {*HELP, "help"}:
        sys.stdout.write(_usage())
    elif command in STANDALONE:
        import_string(STANDALONE[command])(arguments)
    else:
        _manage(Installation.locate(), command, arguments)


def _manage(installation: Installation, command: str, arguments: list[str]) -> None:
    needs_installation = command not in NEED_NO_INSTALLATION and HELP.isdisjoint(arguments)
    creates = needs_installation and command in CREATE_THE_INSTALLATION
    if creates:
        installation.prepare()
    django.setup()
    name = command.replace("-", "_")
    if name not in get_commands():
        raise CommandError(f"There is no command {command!r}. See `kith --help`.")
    if creates:
        database.migrate()
    elif needs_installation and not database.is_installed():
        raise CommandError(
            f"There is no installation in {installation.folder}. "
            "Run `kith serve` first, or set KITH_DATA_DIR."
        )
    subcommand = ManagementUtility(["kith"]).fetch_command(name)
    options = vars(subcommand.create_parser("kith", command).parse_args(arguments))
    subcommand.execute(*options.pop("args", ()), **options)


def _usage() -> str:
    lines = [f"  {name:16}{purpose}" for name, purpose in COMMANDS.items()]
    return "\n".join(
        ["usage: kith COMMAND [--help]", "", *lines, "", "Django's own commands work too.", ""]
    )

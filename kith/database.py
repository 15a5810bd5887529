"""The little that depends on which database Kith runs on."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.models import Model

from kith import outages, versions
from kith.backup import automatic
from kith.installation import Installation


def is_installed() -> bool:
    return has_tables() and bool(Installation.locate().secret_key())


def has_tables() -> bool:
    if not settings.IS_SCALED and not Installation.locate().database.exists():
        return False  # Asking SQLite would create the file.
    check_reachable()
    return "django_migrations" in connection.introspection.table_names()


def check_reachable() -> None:
    """Fail at once and with the cause, where the pool would wait and then give none."""
    if settings.IS_SCALED:
        import psycopg

        try:
            psycopg.connect(**connection.get_connection_params()).close()
        except psycopg.Error as error:
            cause = str(error).splitlines()[0]
            raise CommandError(f"Cannot use the database in KITH_DATABASE_URL: {cause}") from None


def migrate() -> None:
    check_reachable()
    with (
        Installation.locate().lock("migrate"),
        automatic.taken_before(upgrade=versions.is_outdated() and not settings.IS_SCALED),
    ):
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except DatabaseError as error:
            cause = outages.explain(error) or str(error).partition("\n")[0]
            raise CommandError(f"The database could not be upgraded: {cause}") from None


def lock(model: type[Model], pk: int | None) -> None:
    """Make transactions about this row take turns, as all do on SQLite.

    Lock before reading what decides the write, and a member before a community.
    """
    if connection.features.has_select_for_update:
        list(model._base_manager.select_for_update(no_key=True).filter(pk=pk).values("pk"))


def release_connection() -> None:
    """Call before a long wait, so that other requests can use this one's place in the pool."""
    if settings.IS_SCALED and not connection.in_atomic_block:
        connection.close()

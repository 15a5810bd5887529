"""Restoring: build the tables as they were, fill them, and migrate. All of it or none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from kith import database
from kith.backup import archive
from kith.installation import Installation
from kith.models import Job


def restore(path: Path, *, overwrite: bool) -> None:
    header = archive.read_header(path)
    installation = Installation.locate()
    installation.prepare()
    database.check_reachable()
    with installation.exclusively(), installation.lock("migrate"):
        if settings.IS_SCALED and _is_anothers():
            raise CommandError("This database has tables that are not Kith's. Use an empty one.")
        if not overwrite and _has_members():
            raise CommandError("This installation has data. To replace all of it, add --force.")
        with _emptied_postgresql() if settings.IS_SCALED else _new_sqlite(installation):
            _load(path, header)
            call_command("migrate", interactive=False, verbosity=0)
        installation.store_secret_key(header.secret_key)


def _is_anothers() -> bool:
    tables = connection.introspection.table_names()
    return bool(tables) and Job._meta.db_table not in tables


def _has_members() -> bool:
    try:
        return database.has_tables() and get_user_model()._default_manager.exists()
    except DatabaseError:
        return True  # What cannot be read may still be someone's only copy.


def _load(path: Path, header: archive.Header) -> None:
    executor = MigrationExecutor(connection)
    if not all(key in executor.loader.graph for key in header.migrations):
        raise CommandError(f"A newer Kith made {path}. Upgrade this one first.")
    state = executor.migrate(header.migrations)
    models = {
        model._meta.label_lower: model for model in state.apps.get_models(include_auto_created=True)
    }
    try:
        with transaction.atomic():
            # This also defers the keys that PostgreSQL's migrations have just made immediate.
            connection.check_constraints()
            for table in archive.read_tables(path):
                _insert(models[table.model], table)
            connection.check_constraints()
    except (
        LookupError,
        TypeError,
        ValueError,
        FieldDoesNotExist,
        ValidationError,
        DataError,
        IntegrityError,
    ) as error:
        raise CommandError(
            f"{path} is damaged: its rows do not fit their tables ({type(error).__name__}). "
            "Nothing was changed."
        ) from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _insert(model: type[Model], table: archive.Table) -> None:
    """Past the ORM, which would set `auto_now` fields afresh."""
    wrapper = connections["default"]
    quote = wrapper.ops.quote_name
    fields: list[Any] = [model._meta.get_field(column) for column in table.columns]
    columns = ", ".join(quote(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    rows = (
        [
            field.get_db_prep_save(field.to_python(value), wrapper)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in table.rows
    )
    with wrapper.cursor() as cursor:
        statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
        cursor.executemany(statement, rows)  # type: ignore[arg-type]  # Any iterable will do.


@contextmanager
def _new_sqlite(installation: Installation) -> Iterator[None]:
    """Work in a new file, which takes the old one's place if all goes well."""
    wrapper: Any = connection
    wrapper.close_pool()
    with TemporaryDirectory(dir=installation.fresh_scratch_folder("")) as folder:
        connection.settings_dict["NAME"] = draft = Path(folder, "restored.sqlite3")
        try:
            yield
        finally:
            wrapper.close_pool()
            connection.settings_dict["NAME"] = installation.database
        for suffix in ["-wal", "-shm"]:
            Path(f"{installation.database}{suffix}").unlink(missing_ok=True)
        draft.replace(installation.database)


@contextmanager
def _emptied_postgresql() -> Iterator[None]:
    """Drop Kith's tables, in a transaction that brings them back if anything fails."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
            AND application_name LIKE 'kith %%' AND application_name <> %s""",
            [connection.settings_dict["OPTIONS"]["application_name"]],
        )
        if cursor.fetchone():
            raise CommandError("Kith is using this database. Stop its servers and workers first.")
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield
        cursor.execute("ANALYZE")

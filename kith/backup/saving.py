"""Taking a backup while others go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from kith import versions
from kith.backup import archive

ROWS_AT_ONCE = 200


def back_up(path: Path) -> None:
    """It goes by the migrations that the database has, which may be fewer than the code has."""
    with _snapshot():
        loader = MigrationLoader(connection)
        migrations = _latest_applied(loader)
        models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
        header = archive.Header(migrations=migrations, secret_key=settings.SECRET_KEY)
        archive.write(path, header, map(_table, models))


def _latest_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = versions.applied(loader)
    built_on = {
        parent.key
        for key in applied
        for parent in loader.graph.node_map[key].parents
        if parent.key[0] == key[0]
    }
    return sorted(applied - built_on)


def _table(model: type[Model]) -> archive.Table:
    columns = [field.attname for field in model._meta.concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE)
    return archive.Table(model._meta.label_lower, columns, rows)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment, and keeps no writer waiting."""
    wrapper: Any = connection
    wrapper.ensure_connection()
    if connection.vendor == "sqlite":
        usual, wrapper.transaction_mode = wrapper.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            wrapper.transaction_mode = usual
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield

"""How the database's tables stand to this Kith's migrations."""

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader


def applied(loader: MigrationLoader) -> set[tuple[str, str]]:
    """The migrations that the database has. Raises if this Kith does not know them all."""
    keys = {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}
    if not keys.issubset(loader.disk_migrations):
        raise CommandError(
            "A newer Kith has used this database. Upgrade this one, or go back with "
            "`kith restore FILE --force` and a backup from before."
        )
    return keys.intersection(loader.graph.nodes)


def is_outdated() -> bool:
    """Whether an older Kith has made the database."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    return bool(applied(loader) and executor.migration_plan(loader.graph.leaf_nodes()))

"""The stored installation: a backup of sample data, unzipped so that it can be read and diffed.

Every later Kith must restore it, so once a version is released its file is never made again.
`python -m tests.hosting.sample` writes it for the present models.
"""

import gzip
import os
from pathlib import Path

from benchmarks.harness import install
from kith.backup import archive

STORED = Path(__file__).with_name("stored_installation.jsonl")


def zipped(folder):
    path = folder / "stored.jsonl.gz"
    path.write_bytes(gzip.compress(STORED.read_bytes()))
    return path


def tables_in(backup):
    return {
        table.model: [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        for table in archive.read_tables(backup)
    }


def tables_of(server):
    """All that the installation holds now."""
    backup = server.folder.with_suffix(".jsonl.gz")
    server.run("backup", backup)
    return tables_in(backup)


def store():
    os.environ.pop("KITH_DATABASE_URL", None)
    os.environ.pop("KITH_REDIS_URL", None)
    installation = install()
    from django.test.utils import override_settings, setup_test_environment

    from kith.backup.saving import back_up
    from tests.access.world import World

    setup_test_environment()
    backup = installation.folder / "sample.jsonl.gz"
    with override_settings(SECRET_KEY="a sample installation's key"):
        World()
        back_up(backup)
    STORED.write_bytes(gzip.decompress(backup.read_bytes()))


if __name__ == "__main__":
    store()

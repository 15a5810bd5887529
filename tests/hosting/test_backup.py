import gzip
import os
import stat
import threading
import time

import psycopg
import pytest
from django.urls import reverse

from community.models import Community, Membership
from kith import jobs
from kith.backup import archive, automatic, saving
from tests.access.world import SECRET
from tests.hosting import sample
from tests.support.cast import enrol
from tests.support.html import text
from tests.support.jobs import run_jobs
from tests.support.server import Server, wait_for_jobs, wait_until

# Run by `kith shell`: no worker is started, which would check the sample's links.
SEARCH_AS_THE_OWNER = f"""
from django.test.utils import setup_test_environment
from community.models import Member
from tests.support.cast import PASSWORD, Actor
setup_test_environment()
owner = Actor(Member.objects.get(username="owner"))
assert owner.member.check_password(PASSWORD)
assert "Keeping bees" in [hit["title"] for hit in owner.search("bees")["community"]]
assert owner.search("{SECRET}")["mine"]
assert len(owner.api.get("/api/v1/interests").json()) == 2
"""


def refusal(server, *arguments):
    done = server.run(*arguments, check=False)
    assert done.returncode != 0
    [line] = done.stderr.splitlines()
    return line


def execute(server, statement):
    code = f"from django.db import connection; connection.cursor().execute({statement!r})"
    server.run("shell", "-c", code)


def test_a_stored_installation_opens_with_all_of_its_data(server, tmp_path):
    """A migration that reshapes data must say here what becomes of the stored rows."""
    backup = sample.zipped(tmp_path)
    stored = sample.tables_in(backup)
    for member in stored["community.member"]:
        del member["may_have_notices"]  # It only repeated what the notices and questions say.

    server.run("restore", backup)

    restored = sample.tables_of(server)
    for model, rows in stored.items():
        kept = [{column: row[column] for column in rows[0]} for row in restored[model] if rows]
        assert [row for row in rows if row not in kept] == [], model
    assert (server.folder / "secret_key").read_text() == archive.read_header(backup).secret_key
    server.run("shell", "-c", SEARCH_AS_THE_OWNER)


def test_restore_replaces_data_only_when_told_to_and_only_from_a_sound_file(server, tmp_path):
    server.enrol(ada="named")
    before = sample.tables_of(server), (server.folder / "secret_key").read_text()
    backup, bad = sample.zipped(tmp_path), tmp_path / "bad.gz"
    whole, lines = backup.read_bytes(), sample.STORED.read_bytes().splitlines(keepends=True)
    damages = {
        "not a Kith backup": b"SQLite format 3\0",
        "cut short": whole[: len(whole) // 2],
        "is damaged or": whole[:-6] + bytes(6),  # Only the checksum tells.
        "do not fit": gzip.compress(b"".join(line for line in lines if b'"third"' not in line)),
        "newer Kith": gzip.compress(b"".join(lines).replace(b"0001_initial", b"9999_later", 1)),
    }

    assert "--force" in refusal(server, "restore", backup)
    for cause, content in damages.items():
        bad.write_bytes(content)
        assert cause in refusal(server, "restore", bad, "--force")
    assert (sample.tables_of(server), (server.folder / "secret_key").read_text()) == before

    server.run("restore", backup, "--force")
    names = [row["username"] for row in sample.tables_of(server)["community.member"]]
    assert "owner" in names
    assert "ada" not in names


def test_a_running_server_can_be_backed_up_but_not_restored_over(server, tmp_path):
    server.enrol(ada="named")
    server.start()
    backup, notes = tmp_path / "kith.gz", tmp_path / "notes.txt"
    notes.write_text("Not a backup")

    server.run("backup", backup)

    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "Stop it" in refusal(server, "restore", backup, "--force")
    assert "not a Kith backup" in refusal(server, "backup", notes)
    assert notes.read_text() == "Not a backup"


def test_a_backup_shows_one_moment_and_keeps_no_writer_waiting(
    transactional_db, tmp_path, monkeypatch
):
    enrol("ada", Community.objects.create(slug="lab"))
    read_table = saving._table

    def join():
        enrol(f"late{Membership.objects.count()}", Community.objects.get())
        saving.connection.close()

    def read_table_after_a_write(model):
        writer = threading.Thread(target=join)
        writer.start()
        writer.join()
        return read_table(model)

    monkeypatch.setattr(saving, "_table", read_table_after_a_write)
    saving.back_up(tmp_path / "kith.gz")

    tables = sample.tables_in(tmp_path / "kith.gz")
    assert len(tables["community.member"]) == len(tables["community.membership"]) == 1
    assert Membership.objects.count() > len(tables)


@pytest.mark.embedded
def test_the_nightly_backup_brings_back_a_lost_installation(server, tmp_path):
    server.enrol(ada="named")
    token = server.api("ada").headers["Authorization"]
    server.start()
    [nightly] = wait_until(lambda: list(server.folder.glob("backups/nightly-*.gz")))

    with Server(tmp_path / "elsewhere") as other:
        other.run("restore", nightly)
        other.start()
        api = other.api("ada")
        assert api.get("/me", headers={"Authorization": token}).json()["name"] == "ada"
        wait_for_jobs(api)


@pytest.mark.embedded
def test_an_upgrade_takes_a_backup_first_and_that_backup_restores(server, tmp_path):
    server.enrol(ada="named")
    assert not (server.folder / "backups").exists()
    server.run("migrate", "search", "zero")  # As an older Kith would have left it

    server.enrol(ben="named")

    [backup] = server.folder.glob("backups/before-upgrade-*")
    assert "search.siterule" not in sample.tables_in(backup)
    server.run("restore", backup, "--force")
    tables = sample.tables_of(server)
    assert [row["username"] for row in tables["community.member"]] == ["ada"]
    assert tables["search.siterule"] == []


@pytest.mark.embedded
def test_an_upgrade_that_keeps_failing_says_so_and_takes_one_backup(server):
    server.enrol(ada="named")
    server.run("migrate", "search", "zero")
    execute(server, "CREATE TABLE search_bang (id integer)")

    for _ in range(2):
        assert "could not be upgraded" in refusal(server, "serve", "--port", "0")
        time.sleep(1)  # Backups are named by the second.

    assert len(list(server.folder.glob("backups/before-upgrade-*"))) == 1


def test_an_older_kith_refuses_a_newer_database_until_it_is_restored(server, tmp_path):
    server.enrol(ada="named")
    server.run("backup", tmp_path / "before.gz")
    later = "INSERT INTO django_migrations VALUES (999, 'community', '9999_later', '2030-01-01')"
    execute(server, later)

    for command in ["serve", "--port", "0"], ["doctor"], ["backup", tmp_path / "after.gz"]:
        assert "A newer Kith" in refusal(server, *command)

    server.run("restore", tmp_path / "before.gz", "--force")
    server.enrol(ben="named")


@pytest.mark.scaled
def test_restore_leaves_another_programs_database_alone(server, tmp_path):
    with psycopg.connect(server.env["KITH_DATABASE_URL"], autocommit=True) as database:
        database.execute("CREATE TABLE account_ledger AS SELECT 1 AS balance")

        assert "not Kith's" in refusal(server, "restore", sample.zipped(tmp_path), "--force")
        assert database.execute("SELECT balance FROM account_ledger").fetchall() == [(1,)]


def test_automatic_backups_go_after_seven_days_as_members_are_told(ada, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    automatic.folder().mkdir()
    ages = {"nightly-a.gz": 7, "before-upgrade-b.gz": 7, "nightly-c.gz": 6, "by-hand.gz": 99}
    for name, days in ages.items():
        path = automatic.folder() / name
        path.touch()
        os.utime(path, (0, time.time() - days * 24 * 3600))

    jobs.enqueue("kith.tasks.back_up")
    run_jobs()

    left = {path.name for path in automatic.folder().iterdir()}
    assert left.intersection(ages) == {"nightly-c.gz", "by-hand.gz"}
    page = ada.client.get(reverse("community:contributions", args=["lab"]))
    assert "backups keep deleted data for seven days" in text(page)

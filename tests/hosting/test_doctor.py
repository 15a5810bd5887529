import os
import time

import pytest

from tests.support.server import wait_until
from tests.support.web import Reply


def test_doctor_finds_nothing_wrong_with_a_sound_installation(server, engine):
    server.env["KITH_ENGINES"] = engine.load(None, [f"{engine.url}/page"]).setting
    server.start()

    wait_until(lambda: server.run("doctor", check=False).returncode == 0)

    report = server.run("doctor")
    for subject in ["Settings", "Database", "Worker", "Model", "Engines"]:
        assert f"ok    {subject}" in report.stdout


def test_doctor_says_how_to_mend_each_fault(server, engine):
    server.run("adduser", "ada")
    server.folder.chmod(0o755)
    engine.failure = Reply("Forbidden", 403)
    server.env |= {
        "KITH_ENGINES": engine.setting,
        "KITH_BASE_URL": "https://kith.example.org",
        "KITH_MODEL": "nobody/nothing",
    }

    done = server.run("doctor", check=False)

    assert done.returncode == 1
    assert done.stderr == "kith: Faults to mend: 5.\n"
    for remedy in ["KITH_PROXIES", "chmod 700", "Start `kith", "KITH_MODEL", "KITH_ENGINES"]:
        assert remedy in done.stdout


@pytest.mark.embedded
def test_a_ruined_database_is_named_and_can_be_restored_over(server, tmp_path):
    server.run("adduser", "ada")
    server.run("backup", tmp_path / "kith.gz")
    (server.folder / "kith.sqlite3").write_bytes(b"ruined" * 1000)

    [line] = server.run("doctor", check=False).stderr.splitlines()

    assert "kith restore" in line
    server.run("restore", tmp_path / "kith.gz", "--force")
    server.run("token", "ada")


@pytest.mark.embedded
def test_doctor_notices_that_backups_have_stopped(server):
    server.run("adduser", "ada")
    latest = server.folder / "backups/nightly-2020-01-01.jsonl.gz"
    latest.parent.mkdir()
    latest.touch()
    assert "ok    Backups" in server.run("doctor", check=False).stdout

    os.utime(latest, (0, time.time() - 3 * 24 * 3600))

    assert "FAULT Backups" in server.run("doctor", check=False).stdout


def test_djangos_deployment_check_is_clean(server):
    server.env |= {"KITH_BASE_URL": "https://kith.example.org", "KITH_PROXIES": "127.0.0.1"}
    server.run("adduser", "ada")

    assert "no issues" in server.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.embedded
@pytest.mark.parametrize(
    ("database", "redis", "named"),
    [
        ("postgresql://kith:hunter2@127.0.0.1/kith", "", "both"),
        ("mysql://kith:hunter2@127.0.0.1/kith", "redis://127.0.0.1", "KITH_DATABASE_URL"),
        ("postgresql://kith:hunter2/@127.0.0.1/kith", "redis://127.0.0.1", "KITH_DATABASE_URL"),
        ("postgresql://kith@127.0.0.1/kith", "redis://:hunter2/@127.0.0.1", "KITH_REDIS_URL"),
    ],
)
def test_a_mistake_in_scaled_settings_is_named_without_its_password(server, database, redis, named):
    server.env |= {"KITH_DATABASE_URL": database, "KITH_REDIS_URL": redis}

    [line] = server.run("token", "ada", check=False).stderr.splitlines()

    assert named in line
    assert "hunter2" not in line

import re
import signal
import stat
from pathlib import Path

import httpx
import pytest
from filelock import FileLock

from tests.support.server import ROOT, wait_for_jobs, wait_until


def one_line_failure(done):
    assert done.returncode != 0
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    return line


def test_commands_refuse_without_an_installation_and_name_the_folder(server):
    line = one_line_failure(server.run("token", "ada", check=False))

    assert str(server.folder) in line
    assert not server.folder.exists()


def test_adduser_creates_a_private_installation_and_its_mistakes_are_one_line(server):
    server.run("adduser", "ada", "--admin", "--community", "lab", "--sharing", "named")

    assert re.fullmatch(r"kith_\S{40,}\n", server.run("token", "ada").stdout)
    assert "already" in one_line_failure(server.run("adduser", "ADA", check=False))
    assert "no member" in one_line_failure(server.run("reset-password", "bob", check=False))
    server.env["KITH_PASSWORD"] = "password"
    assert "too common" in one_line_failure(server.run("adduser", "bob", check=False))
    for path in [server.folder, *server.folder.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KITH_BASE_URL", "kith.example.org"),
        ("KITH_FETCH_NETWORKS", "the office"),
        ("KITH_RATE_LIMIT", "-1"),
        ("KITH_ENGINES", "altavista"),
        ("KITH_EMAIL_URL", "mail.example.org"),
    ],
)
def test_a_malformed_setting_stops_start_up_and_is_named(server, name, value):
    server.env[name] = value

    assert name in one_line_failure(server.run("serve", "--port", "0", check=False))


def test_settings_are_read_from_the_data_folder_too(server):
    server.run("adduser", "ada")
    (server.folder / ".env").write_text(
        "KITH_BASE_URL=https://kith.example.org/\r\n# As Notepad saves it", encoding="utf-8-sig"
    )

    assert server.run("reset-password", "ada").stdout.startswith("https://kith.example.org/acc")


def test_settings_that_cannot_be_read_are_not_passed_over(server):
    (server.folder / ".env").mkdir(parents=True)  # Unlike a file's mode, this stops root too.

    assert ".env" in one_line_failure(server.run("adduser", "ada", check=False))


def test_every_setting_is_documented():
    sources = [path for app in ROOT.glob("*/__init__.py") for path in app.parent.rglob("*.py")]
    used = {
        name
        for path in sources
        if ROOT / "tests" not in path.parents and ROOT / "benchmarks" not in path.parents
        for name in re.findall(r"\bKITH_[A-Z_]+\b", path.read_text())
    }
    documented = set(re.findall(r"`(KITH_[A-Z_]+)`", Path(ROOT, "docs/settings.md").read_text()))

    assert "KITH_ENGINES" in used
    assert used == documented


@pytest.mark.embedded
def test_a_served_installation(server):
    server.start()
    server.run("adduser", "ada", "--community", "lab")
    api = server.api("ada")
    wait_for_jobs(api)

    assert "WARNING" not in server.output
    assert re.search(rf"{server.url}/setup/\S+/", server.output)
    assert server.run("reset-password", "ada").stdout.startswith(server.url)
    assert "already serving" in one_line_failure(server.run("serve", "--port", "0", check=False))
    assert "Traceback" not in httpx.get(f"{server.url}/nothing/here").text
    assert httpx.get(f"{server.url}/health", headers={"Host": "other.example"}).status_code == 400
    stylesheet = httpx.get(f"{server.url}/static/css/kith.css")
    assert stylesheet.text == (ROOT / "static/css/kith.css").read_text()

    too_much = (b" " * 2**20 for _ in range(70))
    with pytest.raises((httpx.WriteError, httpx.ReadError, httpx.HTTPStatusError)):
        api.post("/visits", content=too_much).raise_for_status()

    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(20) == 0
    FileLock(server.folder / "worker.lock").acquire(timeout=0)  # The worker has gone too.
    assert "Traceback" not in server.output.partition("DisallowedHost")[2]


@pytest.mark.embedded
def test_the_demo_shows_recommendations_people_and_interests(server, browser):
    server.start("demo")
    password = wait_until(lambda: re.search(r"the password (\S+)", server.output))[1]

    page = server.sign_in(browser, "visitor", password)
    page.goto("/search?q=send+email")
    assert "sample" in page.inner_text(".promoted")
    assert "sample" in page.inner_text(".people")
    page.goto("/interests/")
    page.get_by_role("link", name=re.compile("asyncio|event loop", re.IGNORECASE)).first.wait_for(
        timeout=60_000
    )
    assert not server.folder.exists()

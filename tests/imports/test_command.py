"""`kith import`, and importing through a real server and browser."""

import io
import json
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from tests.imports.support import CASES, case, numbered, takeout, urls_of
from tests.support.server import wait_until


def kith_import(path, *options):
    printed = io.StringIO()
    call_command("import", path, "--member", "ada", "--no-fetch", *options, stdout=printed)
    return printed.getvalue()


def test_the_command_says_what_was_imported_and_what_was_skipped(ada):
    assert kith_import(CASES / "pocket.csv").splitlines() == [
        "Pocket list: 4 imported, 0 already there, 1 skipped.",
        "  Skipped line 7: It has no address. No address",
    ]
    assert not ada.member.imports.get().reads_pages


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"Dear diary", "not a history"), (takeout(numbered(9))[:-9], "cut short")],
)
def test_a_bad_file_fails_the_command_with_its_cause(ada, tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)

    with pytest.raises(CommandError, match=cause):
        kith_import(tmp_path / "file", "--json")


def test_the_command_finds_the_visits_that_a_browser_has_not_yet_filed(ada, tmp_path, uploads):
    places = tmp_path / "places.sqlite"
    places.write_bytes(case("firefox-places.sql"))
    with closing(sqlite3.connect(places)) as firefox:
        firefox.executescript(
            "INSERT INTO moz_places (id, url) VALUES (9, 'https://example.org/just-now');"
            "INSERT INTO moz_historyvisits (place_id) VALUES (9)"
        )

        kith_import(places)

    assert "https://example.org/just-now" in urls_of(ada)
    assert uploads() == []


@pytest.mark.embedded  # It watches SQLite's file.
def test_an_import_needs_no_server_and_survives_one_being_killed(server, browser, tmp_path):
    server.run("adduser", "ada", "--community", "lab")
    command = ["import", CASES / "chrome-bookmarks.html"]
    command += ["--member", "ada", "--no-fetch", "--json"]
    report = {"format": "bookmarks-html", "imported": 3, "duplicates": 1, "skipped": 2}
    assert json.loads(server.run(*command).stdout) == report
    server.start()
    assert json.loads(server.run(*command).stdout) == report | {"imported": 0, "duplicates": 4}

    (tmp_path / "History.json").write_bytes(takeout(numbered(5000)))
    page = server.sign_in(browser, "ada")
    page.goto("/imports/")
    page.set_input_files("[name=file]", tmp_path / "History.json")
    page.get_by_role("button", name="Import").click()
    with closing(sqlite3.connect(next(server.folder.glob("*.sqlite3")))) as database:

        def pages():
            return database.execute("SELECT count(*) FROM profiles_page").fetchone()[0] - 3

        wait_until(pages)
        server.kill()
        assert pages() < 5000
        server.start()

        expect(page.get_by_text("Done.")).to_be_visible(timeout=60_000)
        assert page.locator(".counts dd").all_inner_texts() == ["5,000", "0", "0"]
        assert not list(server.folder.glob("imports/*.upload"))

        page.get_by_role("link", name="Undo this import").click()
        page.get_by_role("button", name="Undo the import").click()
        expect(page.get_by_role("link", name="History.json")).to_be_hidden(timeout=60_000)
        assert pages() == 0

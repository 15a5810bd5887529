"""A bad file gets a message that names the cause, and a bad entry never costs the others."""

import json
import zipfile

import pytest

from community.actions.sharing import set_always_private
from profiles.imports import limits
from profiles.models.imports import Bookmark, Import, Skip
from tests.imports import support
from tests.imports.support import (
    Link,
    archive,
    bring,
    counts,
    database,
    netscape,
    numbered,
    send,
    shown,
    urls_of,
)
from tests.support.jobs import run_jobs

MANY = numbered(300)
ENDLESS_JOIN = """
    CREATE TABLE history_items (id, url);
    CREATE TABLE history_visits (history_item, visit_time, title, redirect_destination);
    WITH RECURSIVE rows(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rows LIMIT 20000)
    INSERT INTO history_items SELECT 1, 'x' FROM rows;
    INSERT INTO history_visits SELECT 1, 1, 'x', NULL FROM history_items;
"""
BAD_FILES = {
    "empty": (b"", "empty"),
    "blank": (b" \r\n", "empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\nhttps://example.org/", "not a history or bookmarks"),
    "prose": (b"Dear diary", "not a history or bookmarks"),
    "other json": (b'{"name": "kith", "tags": []}', "not a history or bookmarks"),
    "other database": (database("CREATE TABLE cookies (host)"), "not the history of Chrome"),
    "no links": (b"<html><p>Nothing here</p></html>", "no links"),
    "only a header": (support.pocket([]), "no links"),
    "passwords": (b"name,url,username,password\nBank,https://example.org/,a,b", "passwords"),
    "cut html": (netscape(MANY)[:-30], "cut short"),
    "cut json": (support.takeout(MANY)[:-30], "cut short"),
    "cut csv": (support.pocket(MANY) + b'"Bees, wa', "cut short"),
    "cut opml": (support.opml(MANY)[:-30], "cut short"),
    "cut database": (support.chrome(MANY)[:-5000], "cut short"),
    "cut zip": (support.takeout_zip(MANY)[:-30], "cut short"),
    "damaged json": (support.takeout(MANY).replace(b'"Page 2"', b"Page 2"), "line 15 is not"),
    "bare ampersand": (b'<opml>\n<outline text="R&D" url="x"/></opml>', "Line 2 is not valid XML"),
    "entities": (b'<!DOCTYPE opml [<!ENTITY a "b">]><opml>&a;</opml>', "declares XML entities"),
    "deep html": (b"<DL>" * 5000, "limit of 100 folders"),
    "deep json": (b'{"roots": ' + b'{"a":' * 5000, "limit of 100 folders"),
    "deep opml": (b"<opml>" + b"<outline>" * 5000, "limit of 100 folders"),
    "bomb": (archive({"History.json": b" " * 5 * limits.MB}), "ZIP bomb"),
    "lzma": (archive({"History.json": "[]"}, zipfile.ZIP_LZMA), "unusual way"),
    "other zip": (archive({"letter.txt": "https://example.org/"}), "Unpack it"),
    "endless join": (database(ENDLESS_JOIN), "damaged"),
}


def refusal(actor, content):
    """What the member reads, whether the file was refused at once or by the worker."""
    response = send(actor, content)
    if response.status_code == 400:
        return shown(response)
    run_jobs()
    assert actor.member.imports.get().state == Import.State.FAILED
    return shown(actor.client.get(response.url))


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(ada, name, uploads):
    content, cause = BAD_FILES[name]

    assert cause in refusal(ada, content)
    assert urls_of(ada) == set()
    assert uploads() == []


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("MAX_FILE_BYTES", netscape(MANY), "larger than the limit of 1 GB"),
        ("MAX_FILE_BYTES", support.takeout_zip(MANY), "size when unpacked"),
        ("MAX_PIECE_LENGTH", "https://example.org/" + "a" * 9000, "limit of 32 MB"),
        ("MAX_PIECE_LENGTH", archive({str(n): "" for n in range(200)}), "too many files"),
        ("MAX_ENTRIES", support.url_list(numbered(5001)), "limit of 5,000 entries"),
    ],
    ids=["file", "unpacked", "line", "archive", "entries"],
)
def test_past_a_limit_the_message_names_it(ada, monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 5000)

    assert message in refusal(ada, content)


def test_one_member_cannot_fill_the_disk_with_waiting_files(ada):
    statuses = [send(ada, f"https://example.org/{n}").status_code for n in range(6)]

    assert statuses == [302] * limits.MAX_UNFINISHED + [400]


def test_a_list_that_is_never_closed_is_imported_with_a_warning(ada):
    source = bring(ada, netscape(numbered(2)).removesuffix(b"</DL><p>\n"))

    assert source.imported == 2
    assert "may have been cut short" in shown(ada.client.get(source.get_absolute_url()))


def test_a_row_that_stops_in_its_address_is_not_imported_as_another_page(ada):
    source = bring(ada, support.pocket(numbered(1)) + b"Bees,https://example.org/be")

    assert counts(source) == (1, 0, 1)


def test_malformed_entries_do_not_cost_the_others(ada):
    odd = {"href": "https://example.org/odd", "description": "a\0b\ud83d" + "c" * 999}
    entries = [
        None,
        {"href": "https://example.org/first"},
        {"href": 7, "description": ["a"], "time": {}, "tags": 3},
        {"href": "https://[oops/"},
        {"href": "https://example.org/" + "a" * 5000},
        {**odd, "tags": "t" * 999, "extended": "n\0" * 99_999, "time": 5},
        "text",
    ]

    source = bring(ada, json.dumps(entries))

    assert counts(source) == (2, 0, 5)
    bookmark = Bookmark.objects.get(page__url=odd["href"])
    assert bookmark.page.title.startswith("a b ccc")
    assert [len(tag) for tag in bookmark.tags] == [limits.MAX_TAG_LENGTH]


def test_each_skipped_entry_is_listed_as_text_with_its_place_and_reason(ada):
    links = [Link("https://example.org/"), Link("ftp://ada:hunter2@example.org/?k=v", "<b>Old</b>")]
    source = bring(ada, netscape(links))

    listed = shown(ada.client.get(f"/imports/{source.pk}/skipped/"))

    assert "<b>Old</b> · ftp://example.org/ Line 4: The address must start with http://" in listed


def test_what_is_off_limits_is_skipped_with_a_reason_and_leaves_no_trace(ada):
    set_always_private(ada.member, ["divorce"], ["clinic.example"])
    links = [
        Link("https://mail.example.org/inbox"),
        Link("https://example.org/?access_token=abc"),
        Link("https://www.clinic.example/"),
        Link("https://example.org/law", "Divorce lawyers"),
        Link("file:///divorce.txt"),
        Link("ftp://clinic.example/"),
    ]
    noted = '<DT><A HREF="https://example.org/noted">Lawyers</A><DD>for the divorce</DL>'

    source = bring(ada, netscape(links) + noted.encode())

    assert counts(source) == (0, 0, 7)
    reasons = [skip.reason for skip in Skip.objects.order_by("pk")]
    causes = ["sign-in", "secret", "always-private", "always-private", "http", "http", "private"]
    assert all(cause in reason for cause, reason in zip(causes, reasons, strict=True))
    assert set(Skip.objects.values_list("label", flat=True)) == {""}


@pytest.mark.parametrize("last_title", ['"Quoted"', "Plain"])
def test_a_stray_quote_in_a_table_does_not_swallow_the_rows_after_it(ada, last_title):
    rows = ['"Stray,https://example.org/a', "Bees,https://example.org/b"]

    source = bring(ada, "\n".join(["title,url", *rows, f"{last_title},https://example.org/c"]))

    assert urls_of(ada) == {"https://example.org/b", "https://example.org/c"}
    assert source.skips.get().place == "line 2"


@pytest.mark.parametrize("title", ["The <script> tag", "<style>", "A <![b]> c"])
def test_markup_in_a_title_does_not_swallow_the_links_after_it(ada, title):
    content = netscape(numbered(3)).replace(b"Page 0", title.encode())

    assert counts(bring(ada, content)) == (3, 0, 0)


@pytest.mark.parametrize("lines", ["url\n{}\n", "{}\nurl\n"])
def test_a_list_with_a_heading_keeps_its_addresses_whole(ada, lines):
    bring(ada, lines.format("https://example.org/?jars=1,2"))

    assert urls_of(ada) == {"https://example.org/?jars=1,2"}

"""Files as each product writes them, and the member's way of bringing one."""

import csv
import io
import json
import sqlite3
import zipfile
from collections import namedtuple
from contextlib import closing
from datetime import UTC, datetime
from email.utils import formatdate
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import quoteattr

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.html import soup
from tests.support.jobs import run_jobs

CASES = Path(__file__).parent / "cases"
NOON = 1_700_481_600  # 2023-11-20
CHROME_LEAD = 11_644_473_600

Link = namedtuple("Link", "url title at", defaults=["A page", NOON])


def send(actor, content, name="upload", **fields):
    content = content.encode() if isinstance(content, str) else content
    return actor.client.post("/imports/", {"file": SimpleUploadedFile(name, content), **fields})


def bring(actor, content, name="upload", **fields):
    """Upload, let the worker finish, and return the import."""
    response = send(actor, content, name, **fields)
    assert response.status_code == 302, shown(response)
    run_jobs()
    return actor.member.imports.get(pk=response.url.split("/")[2])


def undo(actor, source):
    assert actor.client.post(f"/imports/{source.pk}/undo/").status_code == 302
    run_jobs()


def shown(response):
    return soup(response).main.get_text(" ", strip=True)


def urls_of(actor):
    return set(actor.member.pages.values_list("url", flat=True))


def counts(source):
    return source.imported, source.duplicates, source.skipped


def numbered(count, site="https://example.org"):
    return [Link(f"{site}/{n}", f"Page {n}", NOON + n) for n in range(count)]


def case(name):
    path = CASES / name
    return database(path.read_text()) if path.suffix == ".sql" else path.read_bytes()


def database(script, **tables):
    with TemporaryDirectory() as folder:
        path = Path(folder, "database")
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(f"PRAGMA synchronous=OFF; {script}")
            for table, rows in tables.items():
                for row in rows:
                    marks = ", ".join("?" * len(row))
                    connection.execute(f"INSERT INTO {table} VALUES ({marks})", row)
        return path.read_bytes()


def archive(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return packed.getvalue()


def netscape(links):
    rows = "".join(
        f'<DT><A HREF="{escape(url)}" ADD_DATE="{at}">{escape(title)}</A>\n'
        for url, title, at in links
    )
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{rows}</DL><p>\n".encode()


def _visits(links):
    return [{"url": url, "title": title, "time_usec": at * 10**6} for url, title, at in links]


def takeout(links):
    return json.dumps({"Browser History": _visits(links)}, indent=1).encode()


def safari_json(links):
    export = {"metadata": {"browser_name": "Safari"}, "history": _visits(links)}
    return json.dumps(export, ensure_ascii=False).encode()


def _iso(at):
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def activity(links):
    return json.dumps(
        [
            {"header": "Chrome", "title": f"Visited {title}", "titleUrl": url, "time": _iso(at)}
            for url, title, at in links
        ]
    ).encode()


def pinboard(links):
    rows = [{"href": url, "description": title, "time": _iso(at)} for url, title, at in links]
    return json.dumps(rows).encode()


def chrome_json(links):
    children = [
        {"type": "url", "url": url, "name": title, "date_added": f"{at + CHROME_LEAD}000000"}
        for url, title, at in links
    ]
    return json.dumps({"roots": {"other": {"type": "folder", "children": children}}}).encode()


def _table(header, rows):
    written = io.StringIO()
    csv.writer(written).writerows([header.split(","), *rows])
    return written.getvalue().encode()


def pocket(links):
    rows = [[title, url, at, "7", "", "unread"] for url, title, at in links]
    return _table("title,url,time_added,cursor,tags,status", rows)


def raindrop(links):
    rows = [[title, "", url, "Unsorted", "", _iso(at), "", ""] for url, title, at in links]
    return _table("title,description,url,folder,tags,created,cover,highlights", rows)


def opml(links):
    rows = "".join(
        f'<outline text={quoteattr(title)} xmlUrl={quoteattr(url)} created="{formatdate(at)}"/>'
        for url, title, at in links
    )
    return f'<opml version="2.0"><body>{rows}</body></opml>'.encode()


def url_list(links):
    return "".join(f"{link.url}\n" for link in links).encode()


def chrome(links, transitions=None):
    transitions = transitions or [0x30000000] * len(links)
    return database(
        "CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title, last_visit_time, hidden);"
        "CREATE TABLE visits (url, visit_time, transition)",
        urls=[(n, url, title, 0, 0) for n, (url, title, _) in enumerate(links)],
        visits=[
            (n, (link.at + CHROME_LEAD) * 10**6, transitions[n]) for n, link in enumerate(links)
        ],
    )


def firefox(links):
    return database(
        "CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title, hidden);"
        "CREATE TABLE moz_historyvisits (place_id, visit_date, visit_type)",
        moz_places=[(n, url, title, 0) for n, (url, title, _) in enumerate(links)],
        moz_historyvisits=[(n, link.at * 10**6, 1) for n, link in enumerate(links)],
    )


def safari(links):
    return database(
        "CREATE TABLE history_items (id INTEGER PRIMARY KEY, url);"
        "CREATE TABLE history_visits (history_item, visit_time, title, redirect_destination)",
        history_items=[(n, link.url) for n, link in enumerate(links)],
        history_visits=[
            (n, at - 978_307_200.0, title, None) for n, (_, title, at) in enumerate(links)
        ],
    )


def takeout_zip(links):
    return archive({"Takeout/Chrome/History.json": takeout(links)})


WRITERS = [
    *[netscape, takeout, safari_json, activity, pinboard, chrome_json, pocket, raindrop],
    *[opml, url_list, chrome, firefox, safari, takeout_zip],
]

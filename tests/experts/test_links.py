"""Sitemaps, scopes and traps, which need no database."""

import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.addresses import parse_address
from pages.crawling import sitemaps
from pages.crawling.scope import Scope
from pages.crawling.sitemaps import BadSitemapError
from pages.crawling.traps import is_worth_following
from tests.experts.support import sitemap

ORIGIN = "https://wiki.example"
URLS = [f"{ORIGIN}/a?x=1&y=2", f"{ORIGIN}/b"]
CLEAN = sitemap(URLS)


def listed(body):
    return list(sitemaps.entries(body, parse_address(f"{ORIGIN}/sitemap.xml")))


@pytest.mark.parametrize(
    "body",
    [
        CLEAN,
        gzip.compress(CLEAN),
        b"\xef\xbb\xbf\r\n " + CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"<loc>", b"<loc>\n  "),
        CLEAN.replace(b"</loc>", b"</loc><image:image><image:loc>/i</image:loc></image:image>"),
        CLEAN.replace(f"{ORIGIN}/b".encode(), b"<![CDATA[/b]]>"),
        CLEAN.replace(b"</urlset>", b"<url><loc>javascript:x</loc></url><url/></urlset>"),
        "\n\n".join(URLS).encode(),
    ],
    ids=["clean", "gzip", "windows", "spaced", "images", "relative", "junk", "text"],
)
def test_a_sitemap_lists_the_same_pages_however_it_was_written(body):
    assert [entry.address.url for entry in listed(body)] == URLS


def test_a_date_is_read_or_ignored():
    dates = ["2024-05-06", "2024-05-06T02:00:00+02:00", "last week"]

    moments = [listed(sitemap(URLS, lastmod=date))[0].changed_at for date in dates]

    assert moments == [datetime(2024, 5, 6, tzinfo=UTC)] * 2 + [None]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><urlset>&b;</urlset>', "entities"),
        (b'<!DOCTYPE a [<!ENTITY a SYSTEM "notes.txt">]><urlset>&a;</urlset>', "entities"),
        (gzip.compress(b"<urlset>") + gzip.compress(b" " * 2**20) * 51, "more than 50 MB"),
        (b"<urlset>" + b"<a>" * 100_000, "nested"),
        (gzip.compress(CLEAN)[:-20], "damaged"),
        (CLEAN.decode().encode("utf-16"), "UTF-8"),
        (b"<!doctype html><html>Not found", "not a sitemap"),
        (b"Nothing to see here", "not a sitemap"),
        (b"ftp://a\n" * 50_001, "more than 50,000"),
    ],
    ids=["entities", "external", "bomb", "deep", "cut", "utf-16", "html", "words", "long"],
)
def test_a_bad_sitemap_is_refused_with_its_cause(body, cause):
    with pytest.raises(BadSitemapError, match=cause):
        listed(body)


@given(st.integers(0, len(CLEAN)), st.binary(max_size=20))
def test_damage_anywhere_is_refused_or_read(place, junk):
    try:
        entries = listed(CLEAN[:place] + junk + CLEAN[place:])
    except BadSitemapError:
        return
    assert all(entry.address.url.startswith("http") for entry in entries)


@pytest.mark.parametrize("start", ["/docs", "/docs/", "/docs/index.html", "/docs/?lang=en"])
def test_a_scope_is_the_folder_of_its_start(start):
    scope = Scope.beneath(parse_address(ORIGIN + start))
    inside = [f"{ORIGIN}/docs", f"{ORIGIN}/docs/a/b", "http://www.wiki.example/docs/a"]
    outside = [f"{ORIGIN}/docs2", f"{ORIGIN}/docs/../a", f"{ORIGIN}:8/docs/", f"{ORIGIN}.org/docs/"]

    assert [url for url in inside + outside if parse_address(url) in scope] == inside


TRAPS = """/logout /users/sign_out /logout/all /a/delete /a/edit/ /delete.php?id=3 /login
    /w?title=A&action=edit /a?do=revisions /a?_wpnonce=1 /pages/editpage.action?pageId=1
    /shop?add-to-cart=3 /calendar/2031/05 /events/2031-05-06/ /diary?month=5&year=2031
    /wiki/Special:Random /a/b/a/b/a/b /list?sort=name /a?oldid=4 /logo.PNG /a?token=abcdef123456"""
PAGES = """/ /sql-delete.html /docs/delete.html /git-revert.html /blog/2024/05/bees
    /minutes/2024-05-06 /library/calendar.html /events/summer-party /w?title=A&action=view
    /pages/viewpage.action?pageId=2019 /forum?page=2 /editing /paper.pdf /wiki/Node.js"""


def test_actions_and_endless_links_are_told_from_pages():
    paths = [*TRAPS.split(), *PAGES.split()]

    assert [p for p in paths if is_worth_following(parse_address(ORIGIN + p))] == PAGES.split()
    assert not is_worth_following(parse_address(f"{ORIGIN}/bye"), "Sign out")
    assert is_worth_following(parse_address(f"{ORIGIN}/help"), "How to sign out")

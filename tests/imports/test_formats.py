"""Each kind of file gives what it holds, whatever it is called and however it was saved."""

import json

import pytest

from profiles.models import Visit
from profiles.models.imports import Bookmark
from tests.imports import support
from tests.imports.support import (
    CASES,
    NOON,
    Link,
    archive,
    bring,
    case,
    counts,
    netscape,
    numbered,
    shown,
    urls_of,
)

EXPECTED = json.loads((CASES / "expected.json").read_text())


def history(actor):
    return {
        page.url: (page.title, page.visited_at and page.visited_at.date().isoformat())
        for page in actor.member.pages.all()
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_file_gives_its_expected_result(ada, name, uploads):
    expected = EXPECTED[name]

    source = bring(ada, case(name), "History.json")

    found = history(ada)
    assert sorted(found) == sorted(expected["urls"])
    assert {url: found[url][0] for url in expected["titles"]} == expected["titles"]
    assert {url: found[url][1] for url in expected["dates"]} == expected["dates"]
    assert (source.imported, source.skipped) == (len(expected["urls"]), expected["skipped"])
    assert source.skips.exclude(reason="").count() == expected["skipped"]
    assert "Done." in shown(ada.client.get(source.get_absolute_url()))
    assert uploads() == []


@pytest.mark.parametrize(
    ("name", "filed"),
    [
        (
            "firefox-bookmarks.html",
            [
                ("Other Bookmarks", ["garden", "seed saving"], "Sow after the last frost."),
                ("Other Bookmarks", [], ""),
            ],
        ),
        ("linkding-bookmarks.html", [("", ["maps"], "Trail map\nPrint on A3"), ("", [], "")]),
        ("firefox-places.sql", [("Bookmarks Menu", ["shade"], "")]),
        ("pinboard.json", [("", ["ink", "craft"], "Oak galls and iron"), ("", [], "")]),
        ("pocket-legacy.html", [("", ["birds", "night"], ""), ("", [], "")]),
        ("pocket.csv", [("", ["insects", "garden"], ""), *[("", [], "")] * 3]),
        ("feeds.opml", [("Weather", [], ""), ("Weather", [], ""), ("", [], "")]),
        (
            "raindrop.csv",
            [
                ("Bikes / Repair", ["bikes", "repair"], "Spokes, rims\nand patience"),
                ("", [], "See https://example.com/mentioned"),
            ],
        ),
        (
            "chrome-bookmarks.json",
            [
                ("Bookmarks bar / Music / Strings", [], ""),
                ("Other bookmarks", [], ""),
                ("Mobile bookmarks", [], ""),
            ],
        ),
        ("chrome-history.sql", []),
    ],
)
def test_each_bookmark_keeps_its_own_folder_tags_and_note(ada, name, filed):
    bring(ada, case(name))

    assert list(Bookmark.objects.order_by("pk").values_list("folder", "tags", "note")) == filed


def test_dates_come_in_any_unit_and_a_bad_one_costs_only_the_date(ada):
    good = [NOON, NOON * 10**3, NOON * 10**6, NOON * 10**9, f"{NOON}.5"]
    bad = ["", "0", "-5", "soon", "nan", "inf", "9" * 40, "99999999999"]

    bring(ada, netscape(Link(f"https://example.org/{n}", at=at) for n, at in enumerate(good + bad)))

    days = [day for _, day in history(ada).values()]
    assert sorted(days, key=str) == ["2023-11-20"] * len(good) + [None] * len(bad)


def test_safaris_bookmarks_need_no_dates_and_no_outer_list(ada):
    bring(
        ada,
        """<!DOCTYPE NETSCAPE-Bookmark-file-1><HTML><Title>Bookmarks</Title><H1>Bookmarks</H1>
        <DT><H3 FOLDED>Favorites</H3><DL><p><DT><A HREF="https://example.org/a">A</A></DL><p>
        <DT><A HREF="https://example.org/b">B</A></HTML>""",
    )

    assert history(ada) == {
        "https://example.org/a": ("A", None),
        "https://example.org/b": ("B", None),
    }
    assert [mark.folder for mark in Bookmark.objects.order_by("pk")] == ["Favorites", ""]


@pytest.mark.parametrize("query", ["a&region=1", "a&copy&reg", "a&notify;b", "a&lt=1&amp=2"])
def test_an_unescaped_address_is_not_taken_for_entities(ada, query):
    bring(ada, f'<a href="https://example.org/?{query}">R&amp;D &copy; &#x41;</a>')

    assert history(ada) == {f"https://example.org/?{query}": ("R&D © A", None)}


def test_chromes_frames_and_redirect_hops_are_not_visits(ada):
    transitions = {
        "typed": 0x30000001,
        "redirected-to": 0xA0000000 - 2**32,
        "hop": 0x10000000,
        "middle-hop": 0x80000000 - 2**32,
        "frame": 0x30000003,
        "keyword": 0x3000000A,
    }
    links = [Link(f"https://example.org/{name}") for name in transitions]

    source = bring(ada, support.chrome(links, list(transitions.values())))

    assert urls_of(ada) == {"https://example.org/typed", "https://example.org/redirected-to"}
    assert source.skipped == 0


def test_every_visit_is_kept_and_the_page_has_the_latest_time_and_a_title(ada):
    visits = [
        Link("https://example.org/", title, NOON + day * 86_400)
        for day, title in enumerate([""] * 150 + ["Named at last"])
    ]

    source = bring(ada, support.takeout(visits))

    assert counts(source) == (1, 150, 0)
    assert Visit.objects.count() == 151
    assert history(ada) == {"https://example.org/": ("Named at last", "2024-04-18")}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name", ["chrome-bookmarks.html", "pocket.csv", "pinboard.json", "urls.txt"]
)
def test_a_file_saved_on_windows_gives_the_same_result(ada, ben, name, encoding):
    bring(ada, case(name))
    lines = case(name).decode("utf-8-sig").splitlines()

    bring(ben, "\r\n".join(["", *lines]).encode(encoding))

    assert history(ben) == history(ada)


@pytest.mark.parametrize("delimiter", [";", "\t", ", "])
def test_a_table_saved_by_a_spreadsheet_gives_the_same_result(ada, delimiter):
    rows = [
        ["My links", "", ""],
        ["Title", "URL", "Time added"],
        ["", "", ""],
        ['"Bees, wasps"', "https://example.org/bees", "2023-11-20 12:00"],
    ]

    source = bring(ada, "\r\n".join(map(delimiter.join, rows)))

    assert history(ada) == {"https://example.org/bees": ("Bees, wasps", "2023-11-20")}
    assert counts(source) == (1, 0, 0)


def test_an_ambiguous_date_is_not_guessed_and_the_member_is_told(ada):
    source = bring(ada, "url,created\nhttps://example.org/,01/02/2024\n")

    assert history(ada) == {"https://example.org/": ("example.org", None)}
    assert "dates could not be read" in shown(ada.client.get(source.get_absolute_url()))


def test_a_bad_byte_costs_one_letter_and_the_member_is_told(ada):
    source = bring(ada, b"title,url\nCaf\xe9 stars,https://example.org/\n")

    assert "save the file as UTF-8" in shown(ada.client.get(source.get_absolute_url()))
    assert "Caf� stars" in shown(ada.client.get("/history/"))


def test_takeouts_archive_gives_history_and_bookmarks_and_nothing_else(ada):
    one, two, three, other = numbered(4)
    files = {
        "Takeout/Chrome/Verlauf.json": support.takeout([one]),
        "Takeout/Chrome/Bookmarks.html": netscape([two]),
        "Takeout/My Activity/Chrome/MyActivity.json": support.activity([three]),
        "Takeout/Drive/bookmarks.html": netscape([other]),
        "Takeout/archive_browser.html": netscape([other]),
    }

    source = bring(ada, archive(files))

    assert urls_of(ada) == {one.url, two.url, three.url}
    assert source.remarks == ["Other files in the archive, which were not opened: 2."]


def test_pockets_archive_gives_all_its_parts(ada):
    links = numbered(4)
    parts = {"part_000000.csv": support.pocket(links[:2]), "part_000001.csv": case("pocket.csv")}

    source = bring(ada, archive(parts))

    assert counts(source) == (6, 0, 1)
    assert source.skips.get().place == "line 7 (part_000001.csv)"


def test_the_passwords_and_cards_in_safaris_archive_are_never_opened(ada):
    one, two = numbered(2)
    files = {
        "Safari Export/History - Work.json": support.safari_json([one]),
        "Safari Export/Bookmarks.html": netscape([two]),
        "Safari Export/Passwords.csv": "Title,URL,Password\nBank,https://example.net/,hunter2",
        "Safari Export/PaymentCards.json": '{"payment_cards": ["hunter2"]}',
    }
    # Reading either would now fail its checksum.
    packed = archive(files, method=0).replace(b"hunter2", b"hunter3")

    source = bring(ada, packed)

    assert (source.state, urls_of(ada)) == ("done", {one.url, two.url})


def test_one_unreadable_file_in_an_archive_is_named_and_does_not_cost_the_others(ada):
    source = bring(ada, archive({"History.json": "{}", "Bookmarks.html": netscape(numbered(2))}))

    assert source.imported == 2
    assert source.remarks[0].startswith("History.json: This is not")

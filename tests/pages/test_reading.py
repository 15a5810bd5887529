import io
import random
import subprocess
import sys
import time
import zlib

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.addresses import parse_address
from pages.fetching import FetchError, Reason
from pages.hits import MAX_TITLE_LENGTH
from pages.reading import read
from pages.text import bounded
from pages.text.extraction import MAX_TEXT_LENGTH, Document, read_html, read_pdf
from tests.support.web import Reply

URL = "https://example.org/docs/bees"
PROSE = "Honey bees keep their brood nest warm by shivering their flight muscles all winter. " * 5


def served(site, body, content_type, **options):
    headers = {"Content-Type": content_type} if content_type else {}
    return read(parse_address(site.add("/page", Reply(body, headers=headers))), **options)


def pdf_of(*contents, title=None):
    """A PDF with one page for each content stream."""
    name, dictionary = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    font = dictionary({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    writer = pypdf.PdfWriter()
    for content in contents:
        page = writer.add_blank_page(600, 800)
        page[name("/Resources")] = dictionary({name("/Font"): dictionary({name("/F1"): font})})
        stream = pypdf.generic.DecodedStreamObject()
        stream.set_data(content)
        page.replace_contents(stream.flate_encode())
    if title:
        writer.add_metadata({"/Title": title})
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def showing(text):
    return b"BT /F1 12 Tf 50 700 Td (%s) Tj ET " % text


def test_the_main_text_is_read_without_menus_or_scripts():
    document = read_html(
        "<!doctype html><html><head><title> Bees &amp;\n wasps </title><script>track()</script>"
        "</head><body><nav><a href=/>Home</a><a href=/shop>Shop</a></nav>"
        f"<article><p>{PROSE}</p></article><footer>Imprint</footer></body></html>",
        URL,
    )
    assert document == Document("Bees & wasps", PROSE.strip())


@pytest.mark.parametrize(
    ("html", "title", "text"),
    [
        ("<p>Just a fragment</p>", "", "Just a fragment"),
        ("No tags at all", "", "No tags at all"),
        ("<title>Only a title</title>", "Only a title", ""),
        ("<svg><title>Icon</title></svg><h1>Heading</h1>", "Heading", "Heading"),
        ('<?xml version="1.0" encoding="UTF-8"?><html><title>X</title><p>Ü</p></html>', "X", "Ü"),
    ],
)
def test_scraps_of_html_are_read(html, title, text):
    document = read_html(html, URL)
    assert document.title == title
    assert text in document.text


@pytest.mark.parametrize(
    ("words", "encoding", "header", "meta"),
    [
        ("Grüße aus München", "utf-8", "", "utf-8"),
        ("Grüße aus München", "utf-8", "", ""),
        ("Grüße aus München", "utf-8", "nonsense", ""),
        ("Grüße aus München", "utf-8-sig", "iso-8859-1", ""),
        ("Grüße aus München", "utf-16", "", ""),
        ("Grüße aus München", "cp1252", "", ""),
        ("“Café” for 3 €", "cp1252", "iso-8859-1", "utf-8"),
        ("日本語のページ①", "cp932", "Shift_JIS", ""),
        ("日本語のページ①", "cp932", "", "Shift_JIS"),
        ("Привет, мир", "koi8-r", "", "koi8-r"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(site, words, encoding, header, meta):
    declaration = f'<meta charset="{meta}">' if meta else ""
    html = f"<html><head>{declaration}<title>{words}</title></head><body><p>{words}</p></body>"
    content_type = f"text/html; charset={header}" if header else "text/html"
    assert served(site, html.encode(encoding), content_type) == Document(words, words)


def test_a_table_is_read_as_words_and_other_bars_stay():
    table = "<table><tr><th>Kind<th><th>Count<tr><td>a|b<td><p>Worker</p><p>bee</p><td>9</table>"
    html = f"<article><p>{PROSE}</p>{table}<pre>ls | wc</pre></article>"
    assert read_html(html, URL).text.splitlines()[1:] == [
        "Kind Count",
        "a|b Worker bee 9",
        "ls | wc",
    ]


def test_one_bad_byte_costs_one_character():
    html = "<meta charset=utf-8><title>Grüße ? München</title>".encode().replace(b"?", b"\xff")
    assert read_html(html, URL).title == "Grüße \ufffd München"


def test_links_are_absolute_distinct_and_only_read_on_request():
    html = (
        '<base href="/guide/"><a href="hives"><img></a><a href="hives#roof">The <b>hive</b></a>'
        '<a href="javascript:go()">Go</a><a href="mailto:a@b.c">Mail</a><a href="http://[">Bad</a>'
        '<a href=" //other.example/a b ">Other</a>'
    )
    links = read_html(html, URL, with_links=True).links
    assert [(link.address.url, link.text) for link in links] == [
        ("https://example.org/guide/hives", "The hive"),
        ("https://other.example/a%20b", "Other"),
    ]
    assert read_html(html, URL).links == ()


def test_links_start_from_where_a_redirect_ended(site):
    site.add("/docs/", Reply('<a href="intro">Intro</a>'))
    url = site.add("/docs", Reply(status=301, headers={"Location": "/docs/"}))
    [link] = read(parse_address(url), with_links=True).links
    assert link.address.url == f"{site.url}/docs/intro"


@pytest.mark.parametrize(
    "content",
    ["", b"", " \n", random.Random(1).randbytes(50_000), zlib.compress(bytes(10**6))],
    ids=["empty", "no bytes", "blank", "noise", "compressed"],
)
def test_what_is_not_text_gives_an_empty_document(content):
    assert read_html(content, URL) == Document()


@pytest.mark.parametrize(
    "rest",
    [
        "<div>" * 100_000,
        "<ul><li>a" * 50_000,
        "<p>word</p>" * 40_000,
        "word " * 2_000_000,
        "<table>" + "<tr><td colspan=999 rowspan=999>a" * 7000,
    ],
    ids=["nested", "nested lists", "many", "long", "spanned"],
)
def test_the_start_of_an_outsize_page_is_read(rest):
    document = read_html(f"<title>{'Bees ' * 1000}</title><p>{PROSE}</p>{rest}", URL)
    assert len(document.title) == MAX_TITLE_LENGTH
    assert PROSE.strip() in document.text
    assert len(document.text) <= MAX_TEXT_LENGTH


def test_a_page_that_takes_too_long_is_given_up_on(monkeypatch):
    monkeypatch.setattr(bounded, "TIME_LIMIT_SECONDS", 1)
    attributes = " ".join(f"a{number}" for number in range(500_000))
    document = read_html(f"<title>Bees</title><p>{PROSE}</p><p {attributes}>Never reached", URL)
    assert "Never reached" not in document.text


def test_a_long_page_is_read_past_its_scripts():
    html = f"<script>{'x = 1;' * 100_000}</script><p>{PROSE}</p><a href=hives></a>"
    document = read_html(html, URL, with_links=True)
    assert document.text == PROSE.strip()
    assert [link.address.url for link in document.links] == ["https://example.org/docs/hives"]


PIECES = ["<p>", "<title>", "</title>", "<a href='", "'>", "<table><td>", "&#0;", "&#xD800;"]


@given(st.lists(st.sampled_from([*PIECES, "\0", "\ud800"]) | st.text(), max_size=20).map("".join))
def test_whatever_is_read_can_be_stored(html):
    document = read_html(html, URL, with_links=True)
    for text in [document.title, document.text, *(link.text for link in document.links)]:
        assert b"\0" not in text.encode()


@pytest.mark.parametrize("content_type", ["application/pdf", "application/octet-stream", ""])
def test_a_pdf_is_read_however_it_is_labelled(site, content_type):
    data = pdf_of(showing(b"Worker bees"), showing(b"Queen bees"), title="On\nbees")
    assert served(site, data, content_type) == Document("On bees", "Worker bees\nQueen bees")


def test_a_damaged_pdf_gives_an_empty_document():
    assert read_pdf(pdf_of(showing(b"Worker bees"))[:200]) == Document()


def endless_reading():
    yield "the first page"
    time.sleep(3600)


def test_a_parser_that_runs_out_of_time_keeps_what_it_had_read(monkeypatch):
    monkeypatch.setattr(bounded, "TIME_LIMIT_SECONDS", 1)
    assert bounded.run_bounded(endless_reading) == ["the first page"]


def test_plain_text_keeps_its_angle_brackets(site):
    body = "Use vector<int>\r\n\r\nfür  alles".encode("cp1252")
    document = served(site, body, "text/plain; charset=windows-1252")
    assert document == Document("", "Use vector<int>\nfür alles")


@pytest.mark.parametrize("content_type", ["image/png", "application/octet-stream"])
def test_other_files_are_refused(site, content_type):
    with pytest.raises(FetchError) as raised:
        served(site, b"\x89PNG\r\n", content_type)
    assert raised.value.reason is Reason.UNREADABLE


def test_importing_the_reader_loads_no_parser():
    script = "import sys, pages.reading; print({'trafilatura', 'pypdf', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"

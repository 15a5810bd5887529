"""Searching a member's own pages: speed at 100,000 pages, and whether old pages are found.

Pages are made from the sentences of a folder of HTML files, such as a manual.
"""

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import httpx
import lxml.html
import numpy as np
from django.test import Client

from benchmarks.harness import install, milliseconds, report, spread
from benchmarks.imports import signed_in, upload
from pages.text.terms import STOP_WORDS, words

if TYPE_CHECKING:
    from community.models import Member

BATCH = 200
PEER_BATCH = 10_000
QUERIES = 30
SENTENCES_A_PAGE = 25
MAX_SENTENCES = 60_000


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, help="a folder of HTML files")
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument(
        "--linkding", metavar="URL", help="an empty one to fill, as http://NAME:PASSWORD@HOST:PORT"
    )
    options = parser.parse_args(argv)

    corpus = Corpus(options.sites, options.pages)
    peer = time_linkding(httpx.URL(options.linkding), corpus) if options.linkding else {}
    install()
    member = fill(corpus)
    time_kith(member, corpus, peer)
    refind(member, corpus)
    time_forgetting(member)


class Corpus:
    """Page `n` is always the same: a title of six words, and 25 sentences of text."""

    def __init__(self, folder: Path, size: int) -> None:
        self.size = size
        files = sorted(folder.rglob("*.html"))
        random.Random(0).shuffle(files)
        found: dict[str, None] = {}
        for path in files:
            if len(found) < MAX_SENTENCES and path.is_file() and path.stat().st_size:
                for paragraph in lxml.html.parse(path).iter("p"):
                    sentences = re.split(r"(?<=\.) ", " ".join(paragraph.text_content().split()))
                    found |= {text: None for text in sentences if 8 <= text.count(" ") <= 40}
        self.sentences = list(found)

    def page(self, number: int) -> tuple[str, str, str]:
        chosen = random.Random(number).choices(self.sentences, k=SENTENCES_A_PAGE)
        title = " ".join(chosen[0].split()[:3] + chosen[1].split()[3:6])[:200]
        return f"https://site{number % 500}.example/{number}", title, " ".join(chosen)

    def queries(self) -> dict[str, list[str]]:
        """Words are picked by how many titles have them, since a peer may search only those."""
        titles = (self.page(number)[1].lower() for number in range(min(self.size, 20_000)))
        counts = Counter(word for title in titles for word in words(title))
        ranked = [
            word
            for word, _ in counts.most_common()
            if re.fullmatch("[a-z]{4,}", word) and word not in STOP_WORDS
        ]
        common = ranked[:QUERIES]
        return {
            "a rare word": ranked[-QUERIES:],
            "a common word": common,
            "two words": [f"{a} {b}" for a, b in zip(common, reversed(common), strict=True)],
        }

    def as_bookmarks(self, numbers: range) -> str:
        links = (
            f'<DT><A HREF="{url}" ADD_DATE="1700000000">{escape(title)}</A>\n'
            for url, title, _ in map(self.page, numbers)
        )
        return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{''.join(links)}</DL><p>\n"


def fill(corpus: Corpus) -> "Member":
    from django.db import transaction
    from django.utils import timezone

    from community.models import Member
    from pages.addresses import parse_address
    from profiles.history.signals import pages_changed
    from profiles.models import Content, Page

    member = Member.objects.create_user("reader")
    now, spent = timezone.now(), 0.0
    for start in range(0, corpus.size, BATCH):
        made = {n: corpus.page(n) for n in range(start, min(start + BATCH, corpus.size))}
        with transaction.atomic():
            pages = Page.objects.bulk_create(
                Page(
                    member=member,
                    url=url,
                    key=parse_address(url).key,
                    title=title,
                    visited_at=now - timedelta(hours=corpus.size - number),
                )
                for number, (url, title, _) in made.items()
            )
            Content.objects.bulk_create(
                Content(page=page, text=text)
                for page, (_, _, text) in zip(pages, made.values(), strict=True)
            )
            began = time.process_time()
            pages_changed.send(sender=None, member_id=member.pk, page_ids=[p.pk for p in pages])
        spent += time.process_time() - began
    report("Index a page with its text, CPU", f"{spent / corpus.size * 1000:.2f} ms")
    return member


def time_kith(member: "Member", corpus: Corpus, peer: dict[tuple[str, str], float]) -> None:
    from community.actions.credentials import create_token
    from profiles.finding.queries import find, find_strong, suggest_pages

    client = Client(HTTP_HOST="localhost")
    client.force_login(member)
    api = Client(HTTP_HOST="localhost", HTTP_AUTHORIZATION=f"Bearer {create_token(member, 'b')}")

    ways = {
        "page": searcher(client, "/history/"),
        "API": searcher(api, "/api/v1/search"),
        "API for the history alone": searcher(api, "/api/v1/history/search"),
        "strong matches alone": lambda query: find_strong(member, query),
    }
    queries = corpus.queries()
    for way, work in ways.items():
        work(queries["a common word"][0])
        for kind, texts in queries.items():
            timings = cpu(work, texts)
            report(f"{corpus.size:,} pages, {kind}, {way}, CPU", spread(timings))
            if theirs := peer.get((way.split()[0], kind)):
                report("  share of linkding's time", float(np.median(timings)) / theirs, "0.25")

    common = queries["a common word"]
    for measure, work, texts in [
        (
            "a phrase of two common words",
            lambda q: find(member, q, limit=10),
            map('"{}"'.format, queries["two words"]),
        ),
        ("a correction", lambda q: find(member, q, limit=10).correction, [f"{w}q" for w in common]),
        ("suggestions", lambda q: suggest_pages(member, q, 3), [word[:4] for word in common]),
        ("the history page", client.get, [f"/history/?page={n + 1}" for n in range(QUERIES)]),
    ]:
        report(f"{corpus.size:,} pages, {measure}, CPU", spread(cpu(work, list(texts))))


def time_forgetting(member: "Member") -> None:
    client = Client(HTTP_HOST="localhost")
    client.force_login(member)
    ids = list(member.pages.values_list("pk", flat=True))
    paths = [f"/history/{pk}/forget/" for pk in random.Random(0).sample(ids, QUERIES)]
    report(f"{len(ids):,} pages, forgetting one, CPU", spread(cpu(client.post, paths)), "60 ms")
    assert member.pages.count() == len(ids) - QUERIES


def cpu(work: Callable[[str], object], queries: list[str]) -> list[float]:
    timings = []
    for query in queries:
        began = time.process_time()
        work(query)
        timings.append((time.process_time() - began) * 1000)
    return timings


def refind(member: "Member", corpus: Corpus) -> None:
    """Look for a page by three words of its title and one of its text."""
    from profiles.finding.queries import find

    tenth = corpus.size // 10
    for age, numbers in [("oldest", range(tenth)), ("newest", range(9 * tenth, corpus.size))]:
        chance, found = random.Random(0), []
        for url, title, text in map(corpus.page, chance.sample(numbers, min(tenth, 300))):
            query = re.sub(
                r"[^\w.]",
                " ",
                " ".join([*chance.sample(title.split(), 3), chance.choice(text.split())]),
            )
            found.append(url in [match.hit.url for match in find(member, query, limit=10).matches])
        report(f"A remembered page is in the first ten: {age} tenth", float(np.mean(found)))


def time_linkding(url: httpx.URL, corpus: Corpus) -> dict[tuple[str, str], float]:
    """Its median elapsed times, which on a quiet machine are its CPU times."""
    origin = str(url.copy_with(userinfo=b""))
    peer = signed_in(origin, "/login/", username=url.username, password=url.password)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bookmarks.html")
        for start in range(0, corpus.size, PEER_BATCH):
            numbers = range(corpus.size)[start : start + PEER_BATCH]
            file.write_text(corpus.as_bookmarks(numbers), encoding="utf-8")
            upload(peer, "/settings/import", "import_file", file)
    assert peer.get("/api/bookmarks/", params={"limit": 1}).json()["count"] == corpus.size

    medians = {}
    for way, path in {"page": "/bookmarks", "API": "/api/bookmarks/"}.items():
        for kind, texts in corpus.queries().items():
            timings = milliseconds(searcher(peer, path), texts)
            report(f"linkding, {kind}, {way}, elapsed", spread(timings))
            medians[way, kind] = float(np.median(timings))
    return medians


def searcher(client: Client | httpx.Client, path: str) -> Callable[[str], None]:
    def search(query: str) -> None:
        response = client.get(f"{path}?{urlencode({'q': query, 'limit': 10, 'web': 'false'})}")
        assert response.status_code == 200
        assert " " in query or b".example/" in response.content

    return search


if __name__ == "__main__":
    main()

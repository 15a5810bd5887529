"""Indexing sites: speed, memory, and how long the index then takes to answer.

    python -m benchmarks.indexing SITES

SITES holds a folder of HTML pages for each site. Another process serves them on loopback.
"""

import argparse
import contextlib
import os
import random
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from benchmarks.harness import install, milliseconds, report, spread


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path)
    parser.add_argument("--max-pages", type=int, default=5000, help="for each site")
    parser.add_argument(
        "--long", type=int, default=10_000, metavar="PAGES", help="size of the generated site"
    )
    options = parser.parse_args(argv)
    install(KITH_FETCH_NETWORKS="127.0.0.0/8", KITH_FETCH_DELAY="0")
    if options.long:  # First, because a process's peak memory never comes down.
        _measure_memory(options.long)
    _measure_speed(options.sites, options.max_pages)


def _measure_speed(sites: Path, max_pages: int) -> None:
    from community.experts import Probe, consult, search_sites
    from community.models import Community
    from community.models.sites import SitePage
    from pages.text.terms import keywords

    community = Community.objects.create(name="Real", slug="real")
    pages, cpu, wall = 0, 0.0, 0.0
    for folder in sorted(path for path in sites.iterdir() if path.is_dir()):
        with _served(folder) as url:
            count, cpu_seconds, seconds = _index("real", url, max_pages)
        report(
            f"{folder.name}: pages a second of CPU ({count:,} pages)", f"{count / cpu_seconds:.1f}"
        )
        pages, cpu, wall = pages + count, cpu + cpu_seconds, wall + seconds
    report(f"All sites: pages a second of CPU ({pages:,} pages)", f"{pages / cpu:.1f}", 20)
    report("All sites: pages a second by the clock", f"{pages / wall:.1f}", 20)
    report("Peak memory", f"{_peak_megabytes():.0f} MB")

    indexed = SitePage.objects.filter(site__community=community)
    ids = list(indexed.values_list("pk", flat=True))
    sample = list(indexed.filter(pk__in=random.Random(1).sample(ids, min(100, len(ids)))))
    queries = [" ".join(page.title.split()[:3]) for page in sample]
    searching = milliseconds(lambda text: search_sites(community, text, limit=3), queries)
    report("Searching the sites", spread(searching))
    probes = [Probe(dict.fromkeys(keywords(page.text)[:60], 1)) for page in sample]
    consulting = milliseconds(lambda probe: consult(community, probe, limit=20), probes)
    report("Consulting their experts", spread(consulting))


def _measure_memory(pages: int) -> None:
    from community.models import Community

    Community.objects.create(name="Generated", slug="generated")
    for size in (pages // 10, pages):
        with tempfile.TemporaryDirectory() as folder:
            _generate(Path(folder), size)
            with _served(Path(folder)) as url:
                count, cpu_seconds, _ = _index("generated", url, size)
        figures = f"{_peak_megabytes():.0f} MB, {1000 * cpu_seconds / count:.1f} ms"
        report(f"Generated site of {count:,} pages: peak memory, CPU a page", figures, "constant")


def _index(slug: str, url: str, max_pages: int) -> tuple[int, float, float]:
    """Pages, CPU seconds (with any parser's process) and seconds, as the worker would do it."""
    from community.experts import add_site
    from community.models import Community
    from kith.celery import app
    from kith.jobs import queue

    app.loader.import_default_modules()
    before = os.times()
    site = add_site(Community.objects.get(slug=slug), url, max_pages)
    while job := queue.lease_next():
        app.tasks[job.kind](job.pk)
    *cpu, seconds = (now - then for now, then in zip(os.times(), before, strict=True))
    site.refresh_from_db()
    assert site.state == site.State.RESTING
    assert not site.problem, site.problem
    return site.page_count, sum(cpu), seconds


@contextlib.contextmanager
def _served(folder: Path) -> Iterator[str]:
    """The folder's address. Its pages are listed in a sitemap, since not all are linked."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    with tempfile.TemporaryDirectory() as root:
        Path(root, "site").symlink_to(folder.resolve())
        Path(root, "index.html").write_text("<title>Start</title>")
        with Path(root, "sitemap.xml").open("w") as sitemap:
            sitemap.write("<urlset>")
            for page in folder.rglob("*.html"):
                path = quote(page.relative_to(folder).as_posix())
                sitemap.write(f"<url><loc>{url}site/{path}</loc></url>")
            sitemap.write("</urlset>")
        command = [sys.executable, "-m", "http.server", str(port), "-b", "127.0.0.1", "-d", root]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while not _is_listening(port):
                assert server.poll() is None
                time.sleep(0.05)
            yield url
        finally:
            server.terminate()
            server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def _generate(folder: Path, pages: int) -> None:
    """Pages of 200 made-up words on 100 subjects, each with ten links."""
    rng = random.Random(1)
    words = ["".join(rng.choices("bdfgklmnprtvaeiou", k=7)) for _ in range(10_000)]
    for number in range(pages):
        subject = words[number % 100 :: 100]
        text = " ".join(rng.choices(subject, k=120) + rng.choices(words, k=80))
        links = "".join(f'<a href="{rng.randrange(pages)}.html">more</a>' for _ in range(10))
        (folder / f"{number}.html").write_text(
            f"<title>{text[:23]}</title><nav>{links}</nav><article><p>{text}</p></article>"
        )


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


if __name__ == "__main__":
    main(sys.argv[1:])

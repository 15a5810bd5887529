"""How good the feed is, and each scout's finds, with real documentation sites on loopback."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks import traces
from benchmarks.harness import install
from benchmarks.interests import FIRST_SEED, TOPICS, TRACES
from search.demo.manuals import Manual
from search.demo.web import serve_web


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, help="folder of unpacked documentation packages")
    parser.add_argument("--topics", type=Path, default=TOPICS)
    parser.add_argument("--model", default="none", help="folder of the sentence model")
    parser.add_argument("--views", type=int, nargs="*", choices=TRACES, default=list(TRACES))
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, help="tune below 100")
    parser.add_argument("--cache", type=Path, help="keeps texts and vectors for the next run")
    options = parser.parse_args(argv)
    install(KITH_MODEL=options.model, KITH_FETCH_NETWORKS="127.0.0.1/32", KITH_FETCH_DELAY="0")

    from django.conf import settings

    from benchmarks import scouting
    from benchmarks.browsing import Library
    from kith.celery import app
    from pages.model import sentence_model

    app.loader.import_default_modules()
    topic_map = json.loads(options.topics.read_text())
    pages = traces.load_pages(options.sites, topic_map)
    library = Library.load(options.sites, options.cache)
    if model := sentence_model():
        library.remember_vectors_of(model)
    manuals = {}
    for path in pages:
        document = library.document(path)
        html = (options.sites / path).read_bytes()
        manuals[f"/{path}"] = Manual.of(document.title, document.text[:5000], html)
    with serve_web(manuals) as url:
        library.base_url, settings.ENGINES = url, [f"searxng={url}"]
        manuals["/sitemap.xml"] = Manual.of("", "", sitemap(url, list(pages)))
        world = scouting.World(library, pages)
        world.index([f"{site['package']}/{site['root']}/" for site in topic_map["sites"]])
        for views in options.views:
            seeds = range(options.first_seed, options.first_seed + TRACES[views])
            scouting.measure(world, views, seeds)
    if options.cache:
        library.save(options.cache)


def sitemap(url: str, paths: list[str]) -> bytes:
    entries = "".join(f"<url><loc>{url}/{path}</loc></url>" for path in paths)
    return (
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'.encode()
    )


if __name__ == "__main__":
    main(sys.argv[1:])

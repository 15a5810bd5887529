"""Small sites on a few subjects, and what a scout would ask about them."""

import random
from html import escape

from community.experts import Probe, add_site, search_sites
from pages.text.terms import keywords
from tests.support.jobs import run_jobs
from tests.support.web import Reply

SUBJECTS = {
    "bees": "hive queen honey swarm drone nectar pollen comb brood wax apiary smoker forager mite",
    "sails": "mast keel rudder jib tack halyard spinnaker boom harbour anchor hull knot wind reef",
    "bread": "dough yeast flour crust oven starter knead loaf rye crumb proof gluten bake salt",
}


def prose(subject, seed):
    return " ".join(random.Random(f"{subject}{seed}").choices(SUBJECTS[subject].split(), k=60))


def probe_for(subject):
    return Probe(dict.fromkeys(keywords(SUBJECTS[subject]), 1.0))


def page(title, text="", links=(), head=""):
    anchors = "".join(f'<a href="{escape(link)}">more</a> ' for link in links)
    return Reply(
        f"<!doctype html><html><head><title>{escape(title)}</title>{head}</head><body>"
        f"<nav>{anchors}</nav><article><p>{escape(text or f'All about {title}.')}</p></article>"
        "</body></html>"
    )


def sitemap(urls, tag="url", lastmod=""):
    root = "urlset" if tag == "url" else "sitemapindex"
    date = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
    entries = "".join(f"<{tag}><loc>{escape(url)}</loc>{date}</{tag}>\n" for url in urls)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</{root}>\n'
    ).encode()


def publish(site, subjects=tuple(SUBJECTS), each=8):
    """Put pages on these subjects on the site, all linked from its front page."""
    urls = [
        site.add(f"/{subject}/{n}", page(f"Notes {n} on {subject}", prose(subject, n)))
        for subject in subjects
        for n in range(each)
    ]
    site.add("/", page("Front page", links=urls))


def index(community, url, *arguments, **options):
    added = add_site(community, url, *arguments, **options)
    run_jobs()
    added.refresh_from_db()
    return added


def titles_on(indexed):
    return sorted(indexed.pages.values_list("title", flat=True))


def found(community, text, limit=20, offset=0):
    return [match.hit.title for match in search_sites(community, text, limit=limit, offset=offset)]


def subjects_of(offers):
    return {offer.hit.url.split("/")[3] for offer in offers}

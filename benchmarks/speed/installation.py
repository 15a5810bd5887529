"""Fills an installation through the code that serves members. Import it once Django has started."""

import json
import tempfile
from pathlib import Path

from django.core.files import File

from benchmarks import finding, recommending_scale, traces
from benchmarks.browsing import Library, Reader, run_jobs
from benchmarks.imports import write_bookmarks
from benchmarks.replay import member
from benchmarks.speed.world import BUSIEST, SLUG, Size, World
from community.actions import asking
from community.actions.joining import ensure_community
from community.experts import grouping, shelving
from community.models import Community, Member, Membership
from community.models.sites import Lead, Site
from kith.celery import app
from pages.addresses import parse_address
from pages.text.extraction import Document
from profiles.imports import actions as imports
from profiles.models.interests import Interest
from profiles.scouting.sending import scout_now

VIEWS = 300  # From which the busiest member's interests form
REAL_PAGES = 600  # Among the site's, for the scouts to find
QUESTIONS = 25


def fill(world: World, size: Size, sites: Path) -> None:
    app.loader.import_default_modules()
    if size.opens:
        reader = Reader(Library(sites))
        reader.member = finding.fill(world.corpus)
        recommending_scale.populate(world, size.opens)
        topics = json.loads(Path(traces.__file__).with_name("topics.json").read_text())
        pages = traces.load_pages(sites, topics)
        for view in traces.simulate(pages, VIEWS, seed=1)[0]:
            reader.visit(view["path"])
        real = [path for path, topic in pages.items() if topic]
        real = real[:: len(real) // REAL_PAGES + 1]
        documents = {f"real/{path}": reader.library.document(path) for path in real}
        for number in range(size.site_pages - len(documents)):
            documents[str(number)] = Document(*world.corpus.page(size.pages + number)[1:])
        _index(ensure_community(SLUG), documents)
        run_jobs()
        _furnish(reader.member, world)
    for name in [BUSIEST, "sample1"]:
        member(ensure_community(SLUG), name)
    Membership.objects.filter(member__username=BUSIEST).update(is_moderator=True)
    Member.objects.filter(username=BUSIEST).update(is_staff=True, is_superuser=True)


def known_ids() -> dict[str, int]:
    """Of the things that requests are about. An empty installation lacks most."""
    busiest = Member.objects.get(username=BUSIEST)
    rows = {
        "colleague": busiest.membership.colleagues,
        "interest": busiest.interests.filter(parent=None),
        "page": busiest.placements.exclude(interest=None),
        "import": busiest.imports.all(),
        "question": busiest.membership.questions_asked.all(),
        "site": Site.objects.filter(page_count__gt=0),
    }
    return {name: found.pk for name, each in rows.items() if (found := each.first())}


def _index(community: Community, documents: dict[str, Document]) -> None:
    """As the crawler does with what it has fetched."""
    start = parse_address("https://wiki.example/")
    site = community.sites.create(
        name="Wiki", url=start.url, key=start.key, max_pages=50_000, state=Site.State.RESTING
    )
    for path, document in documents.items():
        address = parse_address(start.url + path)
        shelving.keep(site, Lead(key=address.key, depth=1), shelving.Content.of(address, document))
    grouping.form_experts(site)


def _furnish(busiest: Member, world: World) -> None:
    """With a feed, questions and an import."""
    for interest in Interest.objects.at_work().filter(member=busiest):
        scout_now(interest)
    membership = busiest.memberships.get()
    for text in world.fresh_queries(QUESTIONS):
        asking.ask(membership, membership.colleagues.first(), text)
    with tempfile.TemporaryDirectory() as folder:
        with write_bookmarks(Path(folder, "bookmarks.html"), 0, 1000).open("rb") as file:
            imports.start(busiest, File(file), reads_pages=False)
        run_jobs()

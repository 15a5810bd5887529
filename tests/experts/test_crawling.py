import gzip
from datetime import timedelta

import pytest
from django.utils import timezone

from community.experts import actions, add_site, crawler, frontier, problems, tasks
from community.experts.progress import skipped_on
from community.models.sites import Site, SitePage
from kith.models import Job
from pages.fetching import Reason
from tests.experts.support import found, index, page, publish, sitemap, titles_on
from tests.support import web
from tests.support.database import is_stored
from tests.support.jobs import run_jobs
from tests.support.web import Reply

TOKEN = "s3cr3t-wombat-token"


def redirect(target, status=302):
    return Reply(status=status, headers={"Location": target})


def days_pass(indexed, days):
    then = timezone.now() - timedelta(days=days)
    Site.objects.update(finished_at=then)
    SitePage.objects.update(read_at=then)
    tasks.keep_sites_fresh.run()
    run_jobs()
    indexed.refresh_from_db()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(crawler, "FIRST_PAUSE", timedelta())


def test_a_site_is_read_from_its_links_and_sitemaps_beneath_its_address(lab, site):
    site.add("/docs/", page("Start", links=["linked", "/docs-old/x", "/blog", "/docs/%2e%2e/blog"]))
    for name in ["linked", "listed", "zipped", "plain"]:
        site.add(f"/docs/{name}", page(name))
    site.add("/robots.txt", Reply(f"Sitemap: {site.url}/maps.xml"))
    maps = [
        site.add("/a.xml.gz", Reply(gzip.compress(sitemap([f"{site.url}/docs/zipped"])))),
        site.add("/b.txt", Reply(f"{site.url}/docs/plain\r\n{site.url}/blog\r\n")),
        f"{site.url}/maps.xml",
    ]
    site.add("/maps.xml", Reply(sitemap(maps, "sitemap")))
    site.add("/docs/sitemap.xml", Reply(sitemap([f"{site.url}/docs/listed"])))

    docs = index(lab, f"{site.url}/docs/")

    assert titles_on(docs) == ["Start", "linked", "listed", "plain", "zipped"]
    assert (docs.page_count, docs.problem, skipped_on(docs)) == (5, "", [])
    assert not [path for path in site.paths if "blog" in path or "old" in path]
    assert site.paths.count("/maps.xml") == 1


def test_robots_actions_copies_and_endless_chains_are_left_alone(lab, site):
    site.add("/robots.txt", Reply("User-agent: *\nDisallow: /staff"))
    links = ["/staff", "/logout", "/a?action=delete", "/calendar/2027/01", "/shy", "/a", "/copy"]
    site.add("/", page("Start", links=[*links, "/old", "/chain?n=1"]))
    site.add("/shy", page("Shy", links=["/behind"], head='<meta name="ROBOTS" content="none">'))
    site.add("/a", page("A"))
    site.add("/copy", page("A"))
    site.add("/old", redirect("/a", 301))
    site.add("/chain", lambda ask: page("Chain", links=[f"/chain?n={int(ask.query['n']) + 1}"]))

    indexed = index(lab, site.url)

    assert titles_on(indexed) == ["A", "Chain", "Start"]
    assert {"/staff", "/logout", "/calendar/2027/01", "/behind"}.isdisjoint(site.paths)
    assert not any("action" in request.query for request in site.requests)
    assert site.paths.count("/chain") == frontier.MAX_DEPTH
    assert {group.problem for group in skipped_on(indexed)} == {
        Reason.ROBOTS.value,
        problems.NO_INDEX,
    }


def test_the_limit_holds_and_can_be_raised_or_lowered(lab, site):
    publish(site, ["bees"])

    assert index(lab, site.url, 3).page_count == 3
    assert len([path for path in site.paths if "bees" in path]) == 2
    assert index(lab, site.url, 6).page_count == 6
    assert titles_on(index(lab, site.url, 1)) == ["Front page"]
    assert found(lab, "honey") == []


def test_changed_pages_are_read_again_and_vanished_ones_dropped(lab, site):
    names = ["changes", "goes", "walled", "stumbles", "moves"]
    for name in names:
        site.add(f"/{name}", page(name, f"Once about {name} and walruses."))
    site.add("/", page("Start", links=names))
    wiki = index(lab, site.url)
    site.add("/changes", page("changes", "Now about narwhals.", ["/new", "/moved"]))
    site.add("/new", page("new"))
    site.add("/moved", site.routes.pop("/moves"))
    del site.routes["/goes"]
    site.add("/walled", Reply(status=401))
    site.add("/stumbles", Reply(status=500))

    days_pass(wiki, 0.5)
    assert found(lab, "narwhals") == []
    days_pass(wiki, 2)

    assert found(lab, "narwhals") == ["changes"]
    assert sorted(found(lab, "walruses")) == ["moves", "stumbles"]
    assert wiki.pages.get(title="moves").url == f"{site.url}/moved"
    assert wiki.page_count == wiki.pages.count() == 5
    days_pass(wiki, 31)
    assert found(lab, "walruses") == ["moves"]


def test_a_sitemaps_dates_spare_fetches_for_a_week(lab, site):
    url = site.add("/old", page("Old"))
    site.add("/sitemap.xml", Reply(sitemap([url], lastmod="2001-02-03")))
    wiki = index(lab, site.url)

    days_pass(wiki, 2)
    assert (site.paths.count("/old"), titles_on(wiki)) == (1, ["Old"])
    days_pass(wiki, 8)
    assert site.paths.count("/old") == 2
    site.add("/sitemap.xml", Reply(sitemap([url], lastmod=timezone.now().isoformat())))
    days_pass(wiki, 2)
    assert site.paths.count("/old") == 3


def test_a_busy_site_is_given_a_pause(lab, site):
    site.add("/", page("Start", links=["/busy", "/next"]))
    site.add("/busy", Reply(status=429))
    wiki = index(lab, site.url)
    assert (site.paths[-1], wiki.state) == ("/busy", "reading")

    site.add("/busy", page("Busy"))
    Job.objects.update(due_at=timezone.now())
    run_jobs()

    assert titles_on(wiki) == ["Busy", "Start"]


def test_a_run_of_broken_pages_does_not_cost_the_rest(lab, site, impatient):
    broken = [site.add(f"/{n}", Reply(status=503)) for n in range(6)]
    site.add("/", page("Start", links=[*broken, site.add("/last", page("Last"))]))

    assert titles_on(index(lab, site.url)) == ["Last", "Start"]


def test_a_site_that_goes_down_keeps_its_pages_and_is_tried_again(lab, site, impatient):
    publish(site, ["bees"])
    wiki = index(lab, site.url)
    up = site.routes
    starts = iter([up["/"]])
    site.routes = dict.fromkeys(up, Reply(status=503))
    site.add("/", lambda _: next(starts, Reply(status=503)))

    days_pass(wiki, 2)
    assert (wiki.problem, wiki.page_count) == (Reason.STATUS.value, 9)
    site.routes = up
    days_pass(wiki, 0)
    assert wiki.problem == ""


def test_the_delay_between_requests_frees_the_worker(lab, site, settings):
    publish(site)
    add_site(lab, site.url)
    while not SitePage.objects.exists():
        crawler.advance(Site.objects.get().pk)
    settings.FETCH_DELAY = 60
    site.requests.clear()

    run_jobs()

    assert len(site.requests) == 1
    assert Job.objects.get().due_at > timezone.now()


def test_a_bad_sitemap_costs_only_what_follows_the_fault(lab, site):
    site.add("/", page("Start"))
    site.add("/sitemap.xml", Reply(sitemap([site.add("/a", page("A")), "/b"])[:-20]))

    wiki = index(lab, site.url)

    assert titles_on(wiki) == ["A", "Start"]
    assert [group.problem for group in skipped_on(wiki)] == [
        "The sitemap's XML is broken at line 4."
    ]


def test_a_token_goes_to_its_own_host_only_and_is_stored_once(lab, site):
    with web.Site() as other:
        site.add("/robots.txt", Reply(f"Sitemap: {other.url}/map.xml"))
        site.add("/", page("Start", links=["/away", "/echo", f"{other.url}/linked"]))
        site.add("/away", redirect(other.add("/target", page("Elsewhere"))))
        site.add("/echo", lambda ask: page("Echo", str(ask.headers), [f"/by/{TOKEN}"]))

        wiki = index(lab, site.url, secret=TOKEN)

    assert titles_on(wiki) == ["Echo", "Start"]
    assert {ask.headers.get("Authorization") for ask in site.requests} == {f"Bearer {TOKEN}"}
    assert {"/map.xml", "/target"} <= set(other.paths)
    assert TOKEN not in repr(other.requests)
    assert is_stored(TOKEN) == ["community.Site"]
    actions.remove_site(wiki)
    assert is_stored(TOKEN) == []


def test_a_token_given_for_https_is_not_kept_for_http(lab):
    add_site(lab, "https://127.0.0.1/wiki", secret=TOKEN)

    assert add_site(lab, "http://127.0.0.1/wiki").headers == {}

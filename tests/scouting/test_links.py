import pytest
from django.utils import timezone

from kith.models import Job
from profiles.agents.scouting import CONSTANTS
from profiles.models import Page
from tests.scouting.support import feed, scout, urls
from tests.support.jobs import run_jobs
from tests.support.web import Reply


@pytest.mark.parametrize("with_model", [False, True])
def test_the_link_scout_brings_pages_on_the_subject_and_says_how(ada, web, request, with_model):
    if with_model:
        request.getfixturevalue("model")
    far = web.page("bees")
    near, stray = web.page("bees", links=[far]), web.page("chess")
    bees = web.read(ada, "bees", links=[stray, near, f"{web.site.url}/missing"])

    scout(ada, bees)

    assert urls(ada) == {near, far}
    for item in feed(ada):
        assert (item["interest"], item["scout"]) == (bees, "links")
        assert item["how"].startswith("By links from “Bees and")
        assert item["why"].startswith("mentions ")
        assert item["snippet"]


def test_promising_links_are_followed_before_a_crowd_of_others(ada, web):
    crowd = [(url, "Opening theory") for url in web.pages("chess", 60)]
    by_anchor = web.page("bees", path="/misc/one")
    by_address = web.page("bees")
    bees = web.read(ada, "bees", links=[*crowd, (by_anchor, "Bees, hive and honey"), by_address])

    scout(ada, bees)

    assert urls(ada) == {by_anchor, by_address}
    assert len(set(web.site.paths) - {"/robots.txt"}) == CONSTANTS.link_fetches


ACTIONS = [
    *["/logout", "/account/sign-out.html", "/u/LogOff.aspx", "/lists/unsubscribe.html"],
    *["/posts/5/delete", "/delete/5", "/deletePost?id=5", "/cart/add?item=3", "/delete.html"],
    *["/order/9/cancel", "/w.php?action=purge", "/item?vote=up", "/pr/7/approve", "/x?_wpnonce=1"],
    ("/r/8812", "Unsubscribe from these messages"),
    ("/p?id=4", "Delete this"),
]


def test_links_that_could_act_are_never_fetched(ada, web):
    harmless = [
        web.page("bees", path=path) for path in ["/sql-delete.html", "/how-to-remove-a-swarm"]
    ]
    disguised = web.page("bees", links=[("/r/8812", "Honey")])
    bees = web.read(ada, "bees", links=[*ACTIONS, *harmless, disguised])

    scout(ada, bees)

    assert urls(ada) == {*harmless, disguised}
    assert set(web.site.paths) <= {"/robots.txt", *web.site.routes}


@pytest.mark.parametrize("address", ["/calendar?month={}", "/view?n={}"])
def test_an_endless_calendar_costs_a_few_fetches_at_most(ada, web, address):
    def month(request):
        [number] = request.query.values()
        links = (f'<a href="{address.format(number + str(n))}">Next</a>' for n in range(9))
        return Reply(f"<title>Nothing on</title><p>No entries.</p>{' '.join(links)}")

    path = address.partition("?")[0]
    web.site.add(path, month)
    good = web.page("bees")
    bees = web.read(ada, "bees", links=[address.format(1), good])

    scout(ada, bees)
    scout(ada, bees)

    assert urls(ada) == {good}
    assert web.site.paths.count(path) <= CONSTANTS.misses_per_shape


def test_robots_txt_is_obeyed(ada, web):
    web.site.add("/robots.txt", Reply("User-agent: *\nDisallow: /bees/closed"))
    allowed = web.page("bees")
    bees = web.read(ada, "bees", links=[web.page("bees", path="/bees/closed"), allowed])

    scout(ada, bees)

    assert urls(ada) == {allowed}
    assert "/bees/closed" not in web.site.paths


def test_a_scout_waits_for_the_hosts_turn_and_then_resumes(ada, web, settings, monkeypatch):
    monkeypatch.setattr("pages.fetching.turns.MAX_LATER_WAIT_SECONDS", 0)
    unread = web.pages("bees", 2)
    bees = web.read(ada, "bees", links=unread)
    settings.FETCH_DELAY = 600

    scout(ada, bees)
    assert len(web.site.requests) == 2  # robots.txt, and one page
    assert "Scouts are out" in ada.client.get("/").text

    settings.FETCH_DELAY = 0
    Job.objects.filter(kind__endswith="travel").update(due_at=timezone.now())
    run_jobs()
    assert urls(ada) == set(unread)
    assert len(web.site.paths) == len(set(web.site.paths))
    assert "Scouts are out" not in ada.client.get("/").text


def test_noindex_pages_are_not_brought_and_nofollow_pages_are_not_followed(ada, web):
    beyond = web.page("bees")
    for wish, links in ("noindex", []), ("nofollow", [beyond]):
        web.page("bees", path=f"/{wish}", links=links)
        reply = web.site.routes[f"/{wish}"]
        reply.body = f'<meta name="robots" content="{wish}">{reply.body}'

    scout(ada, web.read(ada, "bees", links=["/noindex", "/nofollow"]))

    assert urls(ada) == {f"{web.site.url}/nofollow"}


def test_pages_that_were_not_to_be_fetched_are_not_fetched_for_their_links(ada, web):
    bees = web.read(ada, "bees", links=web.pages("bees", 1))
    Page.objects.update(reading=Page.Reading.TITLE_ONLY)

    scout(ada, bees)

    assert web.site.requests == []


def test_a_find_goes_by_the_address_that_it_redirects_to(ada, web):
    target = web.page("bees")
    short = web.site.add("/s", Reply(status=302, headers={"Location": target}))

    scout(ada, web.read(ada, "bees", links=[short]))

    assert urls(ada) == {target}

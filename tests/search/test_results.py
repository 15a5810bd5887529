from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from community.actions import joining
from community.experts import add_site
from tests.support.database import everything_stored, is_stored
from tests.support.html import soup, text, titles
from tests.support.jobs import run_jobs
from tests.support.web import Reply, article

BEES = {"url": "https://example.org/bees", "title": "Keeping bees", "content": "All on bees."}
HIVES = {"url": "https://hives.example/", "title": "Hives", "content": "Boxes for bees."}
WASPS = {"url": "https://www.pests.example/wasps", "title": "Wasps", "content": "Not bees."}


@pytest.fixture(autouse=True)
def _results(engine):
    engine.load(None, [hit.values() for hit in [BEES, HIVES, WASPS]])


def results(actor, query, **options):
    return soup(actor.client.get("/search", {"q": query, **options}))


def test_an_open_is_stored_and_then_leads_to_the_page(ada, ben):
    link = results(ada, "bees").select(".result h3 a")[1]

    assert ada.client.get(link["href"]).url == HIVES["url"]

    page = results(ben, "bees")
    assert titles(page, ".promoted") == ["Hives"]
    assert titles(page, ".web") == ["Keeping bees", "Wasps"]
    assert "Found by ada" in page.select_one(".promoted").get_text()
    assert "ada" in page.select_one(".people").get_text()


def test_the_api_answers_in_the_documented_shape(ada, ben):
    ada.open(ada.search("bees")["web"][0])

    reply = ben.search("bees")

    hit = {"url", "title", "snippet", "token"}
    assert set(reply) == {"mine", "community", "people", "web", "engines"}
    assert set(reply["web"][0]) == set(ada.search("bees")["mine"][0]) == hit
    assert set(reply["community"][0]) == hit | {"promoted", "reason", "by", "note"}
    assert set(reply["people"][0]) == {"name", "reason", "promoted"}
    assert [(set(one), one["ok"]) for one in reply["engines"]] == [({"name", "ok", "error"}, True)]
    assert ben.search("bees", web="false")["web"] == []


def test_opening_twice_counts_once(ada):
    hit = ada.search("bees")["web"][0]
    ada.open(hit)
    ada.open(hit)

    assert ada.membership.opens.count() == ada.member.pages.get().visits.count() == 1


def test_a_token_works_only_untouched_and_for_its_member(ada, ben, client):
    token = ada.search("bees")["web"][0]["token"]

    for forged in [token[1:], f"{token}x", "", "https://evil.example/", "é.é", "a" * 9000]:
        assert "damaged" in text(ada.client.get("/open", {"t": forged}))
        assert (
            ada.api.post("/api/v1/opens", {"token": forged}, "application/json").status_code == 400
        )
    assert ben.client.get("/open", {"t": token}).status_code == 400
    assert client.get("/open", {"t": token}).url.startswith("/accounts/login/")
    assert not ben.member.pages.exists()


@pytest.mark.parametrize(
    "how",
    [{"q": "bees", "private": "true"}, {"q": "!P bees"}, {"q": "bees ！p"}, {"q": "\u200f!p bees"}],
)
def test_a_private_search_and_its_opens_leave_no_row(ada, ben, engine, how):
    ben.finds("bees", HIVES["url"], "Hives")
    browser, api = ada.client, ada.api
    before = everything_stored()

    response = browser.get("/search", how)
    page = soup(response)
    reply = api.get("/api/v1/search", how).json()
    for hit in reply["web"] + reply["community"]:
        ada.open(hit)

    assert everything_stored() == before
    assert [link["href"] for link in page.select(".result h3 a")] == [
        hit["url"] for hit in [HIVES, BEES, WASPS]
    ]
    assert response["Cache-Control"] == "no-store"
    assert "Forget this search" not in page.text
    assert {request.query["q"] for request in engine.requests} == {"bees"}


def test_a_private_search_stays_private_on_every_link_of_its_page(ada):
    page = results(ada, "zebra", private="on")

    for link in page.select("a[href^='?']"):
        soup(ada.client.get("/search" + link["href"]))

    assert page.select_one("a[rel=next]")
    assert not is_stored("zebra")


def test_paging_keeps_an_awkward_query_whole(ada, engine):
    onward = results(ada, "a&b #c+d").select_one("a[rel=next]")["href"]

    second = soup(ada.client.get(f"/search{onward}"))

    assert (engine.requests[-1].query["q"], engine.requests[-1].query["pageno"]) == (
        "a&b #c+d",
        "2",
    )
    assert second.select_one("a[rel=prev]")
    assert ada.member.searches.count() == 1


def test_an_engines_markup_stays_text_and_its_script_addresses_are_dropped(ada, engine):
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    engine.load(None, ["javascript:alert(1)", ('https://example.org/"><script>', markup, markup)])

    response = ada.client.get("/search", {"q": markup})
    page = soup(response)

    assert len(titles(page)) == 1
    assert not page.select("main script, main img, [href^=javascript]")
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


@pytest.mark.parametrize("reply", [Reply("{broken"), Reply("[]"), Reply("Down", 500)])
def test_when_no_engine_answers_the_page_works_and_offers_another(ada, ben, engine, reply):
    ben.finds("bees", BEES["url"], BEES["title"])
    engine.failure = reply

    page = results(ada, "bees")

    assert titles(page) == ["Keeping bees"]
    assert "No search engine answered" in page.text
    assert page.select_one(".ending .warning")
    assert page.select_one(".ending .primary")["href"] == "https://duckduckgo.com/?q=bees"


def test_an_empty_query_goes_home_and_a_huge_one_is_refused_with_the_limit(ada):
    assert ada.client.get("/search?q=+").url == "/"
    assert "500 characters" in text(ada.client.get("/search", {"q": "a" * 501}))
    assert "page:" in text(ada.client.get("/search?q=a&page=x"))
    for query in ["", "!p", "a" * 50_000]:
        assert ada.api.get("/api/v1/search", {"q": query}).status_code == 400


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=30) | st.text('a "-:!*%\0\u202e()', max_size=12))
@example("c++")
@example("a-b")
@example('"')
@example("NOT")
@example("%")
@example("site:")
@example("-only")
def test_no_query_breaks_a_tab(ada, query):
    ada.finds("bees", BEES["url"], BEES["title"])
    for tab in ["", "community", "mine"]:
        response = ada.client.get("/search", {"q": query, "tab": tab})
        soup(response)
        assert response.status_code in {200, 302}
    assert ada.client.get("/suggest", {"q": query}).status_code == 200


def test_searches_and_api_calls_share_one_limit(ada, settings):
    settings.RATE_LIMIT = 2

    replies = [ada.api.get("/api/v1/status") for _ in range(6)]
    pages = [ada.client.get("/search?q=bees") for _ in range(6)]

    assert replies[0].status_code == 200
    assert "Retry-After" in next(reply for reply in replies if reply.status_code == 429)
    assert "more than 2 searches" in text(next(page for page in pages if page.status_code == 429))


def test_pages_read_before_show_once_above_the_web(ada):
    visit = [{"url": BEES["url"], "title": "Keeping bees"}]
    ada.api.post("/api/v1/visits", visit, "application/json")

    page = results(ada, "keeping bees")

    assert titles(page, ".mine") == ["Keeping bees"]
    assert titles(page, ".web") == ["Hives", "Wasps"]


@pytest.mark.parametrize(
    ("query", "left"),
    [
        ("bees SITE:Hives.Example", ["Hives"]),
        ("bees -site:pests.example -BOXES", ["Keeping bees"]),
        ("bees -wasp", ["Hives", "Keeping bees"]),
    ],
)
@pytest.mark.parametrize("tab", ["", "community", "mine"])
def test_operators_work_in_any_case_and_every_tab(ada, query, left, tab):
    for hit in [BEES, HIVES, WASPS]:
        ada.finds("bees", hit["url"], hit["title"], hit["content"])
        html = f"<title>{hit['title']}</title><p>{hit['content']}</p>"
        ada.api.post("/api/v1/visits", [{"url": hit["url"], "html": html}], "application/json")

    assert sorted(titles(results(ada, query, tab=tab))) == left


def test_filters_reach_the_engine_and_language_is_remembered(ada, engine):
    results(ada, "bees", time="week", lang="de", safe="strict")
    results(ada, "wasps")

    first, second = (request.query for request in engine.requests)
    assert (first["time_range"], first["language"], first["safesearch"]) == ("week", "de", "2")
    assert (second.get("time_range"), second["language"], second["safesearch"]) == (None, "de", "2")


@pytest.mark.parametrize("query", ["!W a&b", "a&b !w", "!p !w a&b"])
def test_a_bang_takes_the_query_elsewhere_and_is_not_kept(ada, query):
    target = urlsplit(ada.client.get("/search", {"q": query}).url)

    assert (target.hostname, parse_qs(target.query)) == ("en.wikipedia.org", {"search": ["a&b"]})
    assert not ada.member.searches.exists()


def test_a_members_own_bang_is_theirs_alone(ada, ben):
    def define(template):
        return ada.client.post("/settings/search/", {"name": "!Wiki", "template": template})

    assert "http" in text(define("javascript:%s"))
    assert "after the site" in text(define("https://%s/"))
    define("https://wiki.example/?s=%s")

    assert ada.client.get("/search?q=!wiki+leave").url == "https://wiki.example/?s=leave"
    assert titles(results(ben, "!wiki leave"))


def test_sites_are_raised_lowered_and_blocked_with_a_members_own_rule_first(ada, ben):
    def rule(actor, site, effect, community=""):
        form = {"site": site, "effect": effect, "community": community}
        return actor.client.post("/settings/search/sites/", form)

    options = soup(ben.client.get(results(ben, "bees").select(".more")[2]["href"]))
    rule(ben, options.select_one("[name=site]")["value"], "raise")
    rule(ada, "example.org", "lower")
    assert titles(results(ben, "bees")) == ["Wasps", "Keeping bees", "Hives"]
    assert titles(results(ada, "bees")) == ["Hives", "Wasps", "Keeping bees"]

    assert rule(ben, "hives.example", "block", "lab").status_code == 404
    rule(ada, "pests.example", "block", "lab")
    assert "Wasps" not in titles(results(ada, "bees"))
    assert titles(results(ben, "bees"))[0] == "Wasps"


def test_a_result_is_shared_with_a_note_from_its_options(ada, ben):
    options = results(ada, "apiary").select_one(".more")["href"]

    ada.client.post(options, {"url": BEES["url"], "title": BEES["title"], "note": "Start here"})

    assert "Start here" in results(ben, "apiary").select_one(".promoted").text


def test_the_address_bar_gets_a_description_and_suggestions(ada, client, settings):
    ada.search("bee keeping")
    ada.finds("hives", HIVES["url"], "Beehive plans")
    description = client.get("/opensearch.xml")

    assert description["Content-Type"] == "application/opensearchdescription+xml"
    assert f'template="{settings.BASE_URL}/search?q={{searchTerms}}"' in description.text
    assert ada.client.get("/suggest?q=Bee").json() == ["Bee", ["bee keeping", "Beehive plans"]]
    assert ada.client.get("/suggest?q=bee+!p").json() == ["bee !p", []]
    assert client.get("/suggest?q=bee").json() == ["bee", []]


def test_the_status_page_says_when_kith_matches_by_words_alone(ada, settings):
    settings.MODEL = "someone/not-here-yet"

    assert "By words only, until" in text(ada.client.get("/status/"))


def test_an_indexed_sites_pages_answer_searches_and_count_when_opened(ada, ben, oz, lab, site):
    url = site.add("/wiki/", article("Parental leave policy", "How to apply for parental leave."))
    add_site(lab, url)
    run_jobs()

    page = results(ada, "parental leave")
    assert titles(page, ".sites") == ["Parental leave policy"]
    assert titles(results(ada, "apply", tab="community")) == ["Parental leave policy"]
    assert ada.search("parental leave")["web"][0]["url"] == url
    assert "Parental" not in str(oz.search("parental leave"))

    ada.client.get(page.select_one(".sites h3 a")["href"])
    assert titles(results(ben, "parental leave")).count("Parental leave policy") == 1
    assert ben.search("parental leave")["community"][0]["by"] == ["ada"]


def test_a_phrase_picks_among_the_communitys_links(ada, ben):
    ben.finds("bees queen", BEES["url"], "The queen bee")
    ben.finds("queen bee care", HIVES["url"], "Hives")
    ben.finds("bees queen", WASPS["url"], "A bee is no queen")

    found = titles(results(ada, '"queen bee"', tab="community"))

    assert sorted(found) == ["Hives", "The queen bee"]


def test_a_page_whose_results_are_all_filtered_out_says_so(ada):
    assert "None of these web results passes" in results(ada, "bees site:nothing.example").text


def test_the_search_box_speaks_of_the_community_that_is_searched(oz, lab):
    joining.join(oz.member, lab, "none")
    oz.client.post("/c/elsewhere/switch/")

    box = results(oz, "bees", community="lab").select_one(".searchbox")

    assert "You share nothing in The Lab" in box.text
    assert box.select_one("[name=community]")["value"] == "lab"


def test_a_button_pressed_while_signed_out_ends_in_advice(ada):
    response = ada.client.get("/searches/forget/", headers={"Accept": "text/html"})

    assert "press the button again" in text(response)


def test_a_typo_that_finds_nothing_is_corrected_from_the_members_own_pages(ada, engine):
    engine.load(None, [])
    ada.finds("bees", "https://example.org/bees", "Beekeeping for beginners")

    assert results(ada, "beekeepnig").select_one(".ending p a")["href"] == "?q=beekeeping"

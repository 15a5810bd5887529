"""Each adapter, against a loopback server that answers as its service is documented to."""

import json
import time
from datetime import UTC, datetime

import ddgs
import pytest
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException
from hypothesis import given
from hypothesis import strategies as st

from pages.engines import Engine, Query, runner
from pages.engines.adapter import HttpAdapter
from pages.engines.adapter import Reply as EngineReply
from pages.engines.adapters import KINDS
from pages.engines.errors import EngineError
from pages.engines.health import health_of
from tests.support.engines import batches_from
from tests.support.web import Reply, json_reply

pytestmark = pytest.mark.django_db

PAGE = "https://bees.example/"
PATHS = {
    "brave": "/res/v1/web/search",
    "discourse": "/search.json",
    "mediawiki": "/w/api.php",
    "openalex": "/works",
    "searxng": "/search",
    "serper": "/search",
}


@pytest.fixture
def serve(site):
    """An engine of this kind whose service gives this reply, or this JSON."""

    def serve(kind, reply, **options):
        site.add(PATHS[kind], reply if isinstance(reply, Reply) else json_reply(reply))
        return Engine(kind, KINDS[kind](site.url, **{"key": "KEY"} | options))

    return serve


@pytest.fixture
def library(monkeypatch):
    """Stands in for the ddgs library. Set `answer` to its results, or to an exception."""

    class Library:
        answer = []
        calls = []

        def __init__(self, **_):
            pass

        def text(self, query, **options):
            self.calls.append({"query": query, **options})
            if isinstance(self.answer, Exception):
                raise self.answer
            return self.answer

    monkeypatch.setattr(ddgs, "DDGS", Library)
    Library.engine = Engine("ddgs", KINDS["ddgs"]())
    return Library


def found(engine, query="bees"):
    [batch] = batches_from([engine], query)
    assert batch.outcomes[0].ok, batch.outcomes
    return [(hit.url, hit.title, hit.snippet) for hit in batch.hits]


def error_of(engine, query="bees"):
    return batches_from([engine], query)[0].outcomes[0].error


def test_ddgs_is_asked_with_the_filters_and_real_backends(library):
    library.answer = [{"title": "Bees", "href": PAGE, "body": "a < b"}, {"href": ""}]
    assert found(library.engine, Query("bees", 2, "week", "ja")) == [(PAGE, "Bees", "a < b")]
    found(library.engine, Query("bees", safe_search="strict"))
    usual, strict = library.calls
    assert (usual["page"], usual["timelimit"], usual["region"]) == (2, "w", "jp-ja")
    assert set(usual["backend"].split(",")) <= set(ENGINES["text"])
    assert (strict["safesearch"], strict["backend"]) == ("on", "startpage")


def test_ddgs_finding_nothing_is_neither_cached_nor_a_reason_to_pause(library):
    library.answer = DDGSException("No results found.")
    for text in "abcdef":
        assert error_of(library.engine, text) == "It found nothing, or is being blocked."
    assert health_of(library.engine).is_down
    assert found(library.engine, Query("a", page=9)) == []
    library.answer = [{"href": PAGE}]
    assert found(library.engine, "a")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (TimeoutException("https://engine.example/?q=bees"), "It took too long to answer."),
        (DDGSException("https://engine.example/?q=bees"), "It could not be reached."),
        (KeyError("bees"), "Its answer could not be read."),
    ],
)
def test_ddgs_errors_do_not_quote_the_query(library, error, message):
    library.answer = error
    assert error_of(library.engine) == message


def test_an_address_that_ddgs_damaged_gives_way(library, serve, monkeypatch):
    monkeypatch.setattr(runner, "FUSION_WINDOW_SECONDS", 5)
    library.answer = [{"href": f"{PAGE}a+b?x=1&2"}]
    searxng = serve("searxng", {"results": [{"url": f"{PAGE}a%20b?x=1%262"}]})
    [batch] = batches_from([library.engine, searxng], "bees")
    assert [hit.url for hit in batch.hits] == [f"{PAGE}a%20b?x=1%262"]


def test_searxng(serve, site):
    results = [{"url": PAGE, "title": "Bees", "content": "&amp; stays"}]
    engine = serve("searxng", {"results": results}, username="kith")
    query = Query("a&b #c+d 100%", 2, "month", "pt-BR", "strict")
    assert found(engine, query) == [(PAGE, "Bees", "&amp; stays")]
    assert site.requests[0].query == {
        "q": "a&b #c+d 100%",
        "format": "json",
        "pageno": "2",
        "time_range": "month",
        "language": "pt-BR",
        "safesearch": "2",
    }
    assert site.requests[0].headers["Authorization"] == "Basic a2l0aDpLRVk="


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("css !important", "css ! important"),
        ("!!g bees !!", "! ! g bees ! !"),
        (":de bees\u2003<3", ": de bees\u2003< 3"),
        ("site:a.example <div> a::before wow!", "site:a.example <div> a::before wow!"),
    ],
)
def test_searxng_takes_no_word_as_a_command(serve, site, text, sent):
    found(serve("searxng", {"results": []}), text)
    assert site.requests[0].query["q"] == sent


def test_serper(serve, site):
    engine = serve("serper", {"organic": [{"title": "Bees", "link": PAGE, "position": 1}]})
    assert found(engine, Query("bees", 3, "day", "de")) == [(PAGE, "Bees", "")]
    [request] = site.requests
    assert (request.method, request.headers["X-API-KEY"]) == ("POST", "KEY")
    assert json.loads(request.body) == {"q": "bees", "page": 3, "hl": "de", "tbs": "qdr:d"}


BRAVE = {
    "web": {"results": [{"title": "A &amp; B", "url": PAGE, "description": "<strong>C</strong>"}]}
}


def test_brave(serve, site):
    engine = serve("brave", BRAVE)
    assert found(engine, Query("bee " * 60, 3, "year", "ja")) == [(PAGE, "A & B", "C")]
    assert found(engine, Query("bees", page=11)) == []
    [request] = site.requests
    assert request.headers["X-Subscription-Token"] == "KEY"
    assert len(request.query["q"].split()) == 50
    assert {"offset": "2", "freshness": "py", "search_lang": "jp"}.items() <= request.query.items()


def test_braves_text_is_never_cached_and_is_marked_as_not_to_be_stored(serve, site, monkeypatch):
    monkeypatch.setattr(runner, "FUSION_WINDOW_SECONDS", 5)
    brave = serve("brave", BRAVE)
    [alone] = batches_from([brave], "bees")
    [both] = batches_from([brave, serve("searxng", {"results": [{"url": PAGE}]})], "bees")

    assert alone.unstorable == {alone.hits[0].address.key}
    assert (both.unstorable, both.hits[0].title, both.hits[0].snippet) == (
        set(),
        "bees.example",
        "",
    )
    assert site.paths.count(PATHS["brave"]) == 2


@pytest.mark.parametrize(("remaining", "seconds"), [("0, 900", 1), ("0, 0", 1), ("1, 0", 3600)])
def test_brave_is_paused_until_the_limit_that_it_reached_resets(
    serve, monkeypatch, remaining, seconds
):
    monkeypatch.setattr(time, "time", lambda: 1000)
    headers = {"X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": "1, 1419704"}
    engine = serve("brave", Reply(status=429, headers=headers))
    error_of(engine)
    assert health_of(engine).paused_until == 1000 + seconds


WIKI = {
    "query": {
        "search": [
            {
                "title": "C++ & bees? (film)",
                "snippet": 'A <span class="searchmatch">bee</span> &lt;b&gt;',
                "timestamp": "2020-01-01T00:00:00Z",
            }
        ]
    }
}


def test_mediawiki(serve, site, settings):
    engine = serve("mediawiki", WIKI)
    assert found(engine, Query("bees", page=3)) == [
        (f"{site.url}/wiki/C%2B%2B_%26_bees%3F_(film)", "C++ & bees? (film)", "A bee <b>")
    ]
    assert site.requests[0].query["sroffset"] == "10"
    assert site.requests[0].headers["User-Agent"] == f"Kith/1 ({settings.BASE_URL})"
    assert found(engine, Query("bees", time_range="year")) == []


def test_a_wiki_without_short_addresses_is_linked_through_its_script(site):
    engine = Engine("wiki", KINDS["mediawiki"](site.add("/lab/api.php", json_reply(WIKI))))
    assert found(engine)[0][0] == f"{site.url}/lab/index.php?title=C%2B%2B_%26_bees%3F_(film)"


@pytest.mark.parametrize(("language", "host"), [("", "en"), ("pt-BR", "pt"), ("a.test/", "en")])
def test_wikipedia_is_searched_in_the_chosen_language(language, host):
    request = KINDS["mediawiki"]().request_for(Query("bees", language=language))
    assert request.url == f"https://{host}.wikipedia.org/w/api.php"


def test_discourse(serve, site):
    posts = [(7, 1), (7, 4), (8, 1), (9, 1)]
    reply = {
        "posts": [{"topic_id": t, "post_number": n, "blurb": "It&#39;s"} for t, n in posts],
        "topics": [
            {"id": 7, "title": "Q&A", "slug": "q-a"},
            {"id": 8, "title": "Salary", "slug": "salary", "archetype": "private_message"},
        ],
    }
    engine = serve("discourse", reply, username="kith")
    assert found(engine, Query("bees IN:messages i'n:all", 2, "day")) == [
        (f"{site.url}/t/q-a/7", "Q&A", "It's"),
        (f"{site.url}/t/q-a/7/4", "Q&A", "It's"),
    ]
    [request] = site.requests
    text, _, since = request.query["q"].partition(" after:")
    assert (text, request.query["page"]) == ("bees IN messages i'n all", "2")
    assert 1 <= (datetime.now(UTC).date() - datetime.fromisoformat(since).date()).days <= 2
    assert (request.headers["Api-Key"], request.headers["Api-Username"]) == ("KEY", "kith")


def test_openalex(serve, site):
    works = [
        {
            "doi": "https://doi.org/10.48550/arxiv.2401.01234",
            "display_name": "<i>Apis</i> dances",
            "publication_year": 2024,
            "abstract_inverted_index": {"dance": [1, 3], "Bees": [0], "a": [2]},
        },
        {"id": "https://openalex.org/W1", "doi": None, "abstract_inverted_index": None},
    ]
    assert found(serve("openalex", {"results": works}), Query("why bees?", 2, language="en")) == [
        ("https://arxiv.org/abs/2401.01234", "Apis dances", "2024 · Bees dance a dance"),
        ("https://openalex.org/W1", "openalex.org", ""),
    ]
    wanted = {"search": "why bees ", "page": "2", "filter": "language:en", "api_key": "KEY"}
    assert wanted.items() <= site.requests[0].query.items()


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("brave", {"type": "search"}),
        ("discourse", {"posts": [], "grouped_search_result": {"error": None}}),
        ("mediawiki", {"query": {"search": []}}),
        ("openalex", {"results": []}),
        ("searxng", {"results": [], "unresponsive_engines": []}),
        ("serper", {"searchParameters": {}}),
    ],
)
def test_an_empty_answer_is_not_a_failure(serve, kind, reply):
    assert found(serve(kind, reply)) == []


@pytest.mark.parametrize(
    ("kind", "status", "reply", "message", "is_paused"),
    [
        ("brave", 422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, "key", True),
        ("brave", 422, {"error": {"code": "VALIDATION"}}, "not accept", False),
        ("brave", 402, {}, "credit", True),
        ("discourse", 200, {"grouped_search_result": {"error": "Busy"}}, "too many", True),
        ("discourse", 429, {"failed": "FAILED"}, "too many", True),
        ("discourse", 400, {}, "not accept", False),
        ("discourse", 403, {}, "not let Kith in", False),
        ("mediawiki", 200, {"error": {"code": "ratelimited"}}, "too many", True),
        ("mediawiki", 200, {"error": {"code": "readapidenied"}}, "signing in", True),
        ("mediawiki", 200, {"error": {"code": "request_too_long"}}, "not accept", False),
        ("openalex", 401, {}, "key", True),
        ("openalex", 403, {}, "too many", True),
        ("openalex", 429, {}, "too many", True),
        ("searxng", 403, {}, "search.formats", False),
        ("serper", 403, {"message": "Unauthorized."}, "key", True),
        ("serper", 400, {"message": "Not enough credits"}, "credit", True),
        ("serper", 400, {"message": "Query pattern not allowed"}, "not accept", False),
    ],
)
def test_each_services_errors_are_understood(serve, kind, status, reply, message, is_paused):
    engine = serve(kind, json_reply(reply, status))
    assert message in error_of(engine)
    assert health_of(engine).is_paused == is_paused


NAMES = """results organic web query search posts topics id topic_id url title error code
    abstract_inverted_index""".split()  # noqa: SIM905
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner),
    max_leaves=20,
)


@given(JSON)
def test_no_shape_of_answer_breaks_an_adapter(data):
    reply = EngineReply(200, {}, json.dumps(data).encode())
    for kind in [kind for kind in KINDS.values() if issubclass(kind, HttpAdapter)]:
        try:
            results = list(kind("http://127.0.0.1:1", "KEY").parse(reply, Query("bees")))
        except EngineError:
            continue
        assert all(isinstance(part, str) for result in results for part in result)

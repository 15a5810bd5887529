"""The runner, against engines on loopback."""

import asyncio
import contextlib
import gzip
import threading

import pytest
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured

from pages.engines import (
    Engine,
    Outcome,
    Query,
    ask,
    client,
    engines_from_settings,
    forget_cached,
    runner,
)
from pages.engines.adapters import KINDS
from pages.engines.health import health_of
from tests.support.engines import SearXNG, batches_from
from tests.support.web import Reply, json_reply

pytestmark = pytest.mark.django_db

A, B, C = (f"https://{name}.example/" for name in "abc")


@pytest.fixture
def start():
    """Starts a SearXNG with these results for any query. `server.engine` asks it."""
    with contextlib.ExitStack() as stack:

        def start(name, results=(), *, is_standby=False):
            server = stack.enter_context(SearXNG()).load(None, results)
            server.engine = Engine(name, KINDS["searxng"](server.url), is_standby)
            return server

        yield start


def test_an_engine_gets_only_the_operators_that_it_knows_and_in_its_spelling(start, site):
    web = start("Web")
    site.add("/w/api.php", json_reply({}))
    wiki = Engine("Wiki", KINDS["mediawiki"](site.url))

    batches_from([web.engine, wiki], "SITE:Example.org/a “queen bee” -wasp hive")
    batches_from([wiki], "site:example.org")

    assert web.queries == ['site:Example.org/a "queen bee" -wasp hive']
    assert [request.query["srsearch"] for request in site.requests] == ['"queen bee" hive']


def hold(server, until):
    """The server answers only once `until()` returns."""
    answer = server.routes["/search"]
    server.add("/search", lambda request: (until(), answer(request))[1])


def urls(*batches):
    return [hit.url for batch in batches for hit in batch.hits]


def outcomes(batches):
    return sorted((item.name, item.ok) for batch in batches for item in batch.outcomes)


def test_answers_that_come_together_are_fused_by_rank(start, monkeypatch):
    monkeypatch.setattr(runner, "FUSION_WINDOW_SECONDS", 5)
    one = start("one", [A, A + "?utm_source=x", (B, "B")])
    two = start("two", [C, ("http://www.b.example", "Bee", "With a snippet")])

    [batch] = batches_from([one.engine, two.engine], "bees")

    assert urls(batch) == [B, A, C]
    assert batch.scores == pytest.approx([2 / 62, 1 / 61, 1 / 61])
    assert batch.hits[0].snippet == "With a snippet"
    assert batch.outcomes == [Outcome("one", True), Outcome("two", True)]


def test_a_slow_engine_holds_nobody_up_and_repeats_nothing(start):
    slow, fast = start("slow", [A, C]), start("fast", [A, B])
    first_shown = threading.Event()
    hold(slow, lambda: first_shown.wait(5))

    async def search():
        batches = []
        async for batch in ask([slow.engine, fast.engine], Query("bees"), private=True):
            batches.append(urls(batch))
            first_shown.set()
        return batches

    assert asyncio.run(search()) == [[A, B], [C]]


def test_closing_the_search_cancels_what_is_left(start):
    slow, fast = start("slow", [C]), start("fast", [A])
    slow.delay = 5

    async def search():
        batches = ask([slow.engine, fast.engine], Query("bees"), private=True)
        await anext(batches)
        tasks = asyncio.all_tasks()
        await batches.aclose()
        await asyncio.wait(tasks, timeout=2, return_when=asyncio.FIRST_COMPLETED)
        return [task.cancelled() for task in tasks if task.done()]

    assert asyncio.run(search()) == [True]


def test_many_searches_run_at_once(start):
    server = start("one", [A])
    server._server.socket.listen(64)
    everyone = threading.Barrier(32, timeout=5)
    hold(server, everyone.wait)

    async def search(text):
        return urls(*[batch async for batch in ask([server.engine], Query(text), private=True)])

    async def crowd():
        return await asyncio.gather(*(search(f"bees {number}") for number in range(32)))

    assert asyncio.run(crowd()) == [[A]] * 32


def test_no_engines_give_no_batches():
    assert batches_from([], "bees") == []


# Bad answers


def test_a_bad_result_costs_only_itself(start):
    server = start("one")
    results = [
        {"url": "javascript:alert(1)", "title": "Script"},
        {"url": None},
        {"url": ["a list"]},
        {"url": "https://www.google.com/goto?url=opaque"},
        "a string",
        None,
        {"url": A, "title": "<b>vector<int></b>\0\ud800", "content": {"not": "text"}},
    ]
    server.failure = json_reply({"results": results})
    [batch] = batches_from([server.engine], "bees")
    assert [(hit.url, hit.title, hit.snippet) for hit in batch.hits] == [
        (A, "<b>vector<int></b>", "")
    ]


@pytest.mark.parametrize(
    "reply",
    [
        Reply('{"results": ['),
        Reply("[" * 100_000),
        Reply(b"\xff\xfe\x00"),
        json_reply([]),
        json_reply({"results": [], "padding": "x" * 3_000_000}),
        Reply(gzip.compress(b" " * 30_000_000), headers={"Content-Encoding": "gzip"}),
        Reply("{}", headers={"Content-Length": "99"}),
        Reply(status=302, headers={"Location": "/elsewhere"}),
        Reply(status=500),
    ],
)
def test_a_bad_answer_costs_only_its_engine(start, reply, caplog):
    bad, good = start("bad"), start("good", [A])
    bad.failure = reply
    batches = batches_from([bad.engine, good.engine], "bees")
    assert urls(*batches) == [A]
    assert outcomes(batches) == [("bad", False), ("good", True)]
    assert bad.paths == ["/search"]
    assert caplog.text == ""


def test_an_engine_is_given_up_on_at_the_deadline(start, monkeypatch):
    monkeypatch.setattr(client, "DEADLINE_SECONDS", 0.1)
    server = start("slow", [A])
    server.delay = 5
    [batch] = batches_from([server.engine], "bees")
    assert batch.outcomes == [Outcome("slow", False, "It took too long to answer.")]


# Pauses


def test_an_engine_that_keeps_failing_is_paused_and_then_tried_again(start, clock):
    server = start("one", [A])
    server.failure = Reply(status=500)
    for text in ["ants", "bees", "wasps", "moths"]:
        [batch] = batches_from([server.engine], text)
    assert server.queries == ["ants", "bees", "wasps"]
    assert batch.outcomes[0].error == "It answered with status 500. It is paused for a while."

    server.failure = None
    clock(11)
    assert urls(*batches_from([server.engine], "moths")) == [A]
    assert not health_of(server.engine).error


def test_an_engine_is_left_alone_for_as_long_as_it_asks(start, clock):
    server = start("one")
    server.failure = Reply(status=429, headers={"Retry-After": "120"})
    for text in ["ants", "bees", "wasps"]:
        batches_from([server.engine], text)
        clock(70)
    assert server.queries == ["ants", "wasps"]


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        (json_reply({"error": "Invalid value"}, 400), "abcdef"),
        (json_reply({"results": []}), "abcdef"),
        (json_reply({"results": [], "unresponsive_engines": [["brave", "timeout"]]}), "abcdef"),
        (Reply(status=500), "aaaaaa"),
    ],
)
def test_one_members_odd_searches_pause_nothing(start, reply, texts):
    server = start("one", [A])
    server.failure = reply
    for text in texts:
        batches_from([server.engine], text)
    server.failure = None
    assert urls(*batches_from([server.engine], "bees")) == [A]


# Standbys


def test_a_standby_is_asked_only_when_the_others_fail(start):
    regular, standby = start("regular", [A]), start("standby", [B], is_standby=True)
    engines = [standby.engine, regular.engine]
    assert urls(*batches_from(engines, "ants")) == [A]

    regular.failure = Reply(status=500)
    batches = batches_from(engines, "bees")

    assert urls(*batches) == [B]
    assert outcomes(batches) == [("regular", False), ("standby", True)]
    assert standby.queries == ["bees"]


def test_an_answer_from_the_wiki_does_not_keep_a_standby_waiting(start, site):
    regular, standby = start("regular"), start("standby", [B], is_standby=True)
    regular.failure = Reply(status=500)
    site.add("/w/api.php", json_reply({"query": {"search": []}}))
    wiki = Engine("wiki", KINDS["mediawiki"](site.url))
    assert urls(*batches_from([wiki, regular.engine, standby.engine], "bees")) == [B]


# The cache


def test_a_repeated_search_is_answered_from_the_cache_for_a_while(start, clock):
    server = start("one", [A])
    assert batches_from([server.engine], "bees") == batches_from([server.engine], "bees")
    assert len(server.queries) == 1
    clock(301)
    batches_from([server.engine], "bees")
    assert len(server.queries) == 2


def test_the_cache_keeps_members_and_filters_apart(start):
    server = start("one", [A])
    for asker, language in [(1, ""), (2, ""), (1, "de"), (1, "")]:
        batches_from([server.engine], Query("bees", language=language), asker=asker)
    assert len(server.queries) == 3


def test_a_forgotten_search_leaves_the_cache(start):
    server = start("one", [A])
    batches_from([server.engine], Query("bees", language="de"), asker=1)
    assert any(b"a.example" in value for value in cache._cache.values())
    forget_cached("bees")
    assert not any(b"a.example" in value for value in cache._cache.values())


def test_a_private_search_writes_nothing(start, django_assert_num_queries):
    good, bad = start("good", [A]), start("bad")
    bad.failure = Reply(status=429)
    with django_assert_num_queries(0):
        assert urls(*batches_from([good.engine, bad.engine], "bees", private=True)) == [A]
    assert not cache._cache


# Settings


def test_engines_are_read_from_the_settings(settings):
    settings.ENGINES = [
        "ddgs",
        "SearXNG = http://127.0.0.1:1",
        "searxng=http://kith:p%40ss@127.0.0.1:2/",
        "brave=k=ey",
    ]
    engines = engines_from_settings()
    assert [(item.name, item.adapter.url, item.adapter.key) for item in engines] == [
        ("ddgs", "", ""),
        ("SearXNG", "http://127.0.0.1:1", ""),
        ("SearXNG 2", "http://127.0.0.1:2/", "p@ss"),
        ("Brave", "", "k=ey"),
    ]
    assert "k=ey" not in repr(engines)
    settings.ENGINES = ["none"]
    assert engines_from_settings() == []


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("hunter2", "must start with one of brave, ddgs"),
        ("none", "Or write only: none"),
        ("searxng", "SearXNG needs an address"),
        ("searxng=hunter2:8888", "must start with http"),
        ("searxng=http://127.0.0.1/?key=hunter2", "no query"),
        ("brave", "Brave needs a key"),
        ("serper=hunter2\n2", "printable"),
    ],
)
def test_a_malformed_setting_is_explained_but_not_quoted(settings, item, message):
    settings.ENGINES = ["ddgs", item]
    with pytest.raises(ImproperlyConfigured, match=f"KITH_ENGINES .* item 2.*{message}") as raised:
        engines_from_settings()
    assert "hunter2" not in str(raised.value)

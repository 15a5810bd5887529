from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from community.actions.forgetting import forget_searches
from pages.text.terms import words
from profiles.finding.queries import find, suggest_pages
from profiles.history.actions import forget_pages
from tests.finding.support import read, strong, titles
from tests.pages.test_reading import pdf_of, showing
from tests.support.jobs import run_jobs
from tests.support.web import Reply

FILLER = "Nothing much is said in this sentence. " * 30


@pytest.mark.parametrize(
    ("written", "query"),
    [
        ("Keeping bees", "bee"),
        ("One query", "QUERIES"),
        ("Crème brûlée", "creme brulee"),
        ("Creme brulee", "crème brûlée"),
        ("Cre\u0300me", "crème"),
        ("Łódź", "lodz"),
        ("Straße", "strasse"),
        ("A ﬁlter", "filter"),
        ("東京の天気予報", "天気"),
        ("東京の天気予報", "東京 予報"),
        ("東京 天気", "東京の天気"),
        ("我的猫很可爱", "猫"),
        ("ｶﾀｶﾅ", "カタカナ"),
        ("Djangoの使い方", "django"),
        ("Templates in C++", "c++"),
        ("New in C++20", "c++"),
        ("Records in C#", "c#"),
        ("Streams in Node.js", "node.js"),
        ("Streams in Node.js", "nodejs"),
        ("Streams in NodeJS", "node.js"),
        ("Try an a-b test", "a-b"),
        ("Why NOT?", "NOT"),
        ("Costs 5% more", "5%"),
        ("a&b and c+d", "a&b #c+d"),
        ("Привет, мир", "ПРИВЕТ"),
    ],
)
def test_words_are_found_however_they_are_written(ada, written, query):
    read(ada, "Wanted", f"{FILLER}{written}. {FILLER}")
    read(ada, "Other", "Plain C, with one node. 京都")

    assert titles(ada, query) == ["Wanted"]


def test_a_pdf_that_was_opened_is_found_by_its_text(ada, site):
    paper = Reply(pdf_of(showing(b"Waggle dances")), headers={"Content-Type": "application/pdf"})
    ada.finds("papers", site.add("/paper.pdf", paper), "A paper")
    run_jobs()

    assert [hit["snippet"] for hit in ada.search("waggle dance")["mine"]] == ["Waggle dances"]


def test_a_site_may_be_a_bare_ipv6_address(ada):
    read(ada, "Router", url="http://[2001:db8::1]:8080/status")

    assert titles(ada, "site:[2001:db8::1]") == ["Router"]


def test_a_page_is_found_by_its_address(ada):
    read(ada, "Home", url="https://www.beekeepers.example/swarm_control?session=1")

    assert titles(ada, "beekeepers swarm") == ["Home"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.text(st.characters(exclude_characters="\0", codec="utf-8"))
    | st.lists(
        st.sampled_from(['"', "%", "*", "NOT", "-", "site:", "NEAR(", "bees", " ", "猫", "\u0301"])
    ).map("".join)
)
def test_no_query_is_an_error(ada, query):
    read(ada, "Bees", "Bees and 猫", url="https://example.org/")

    found = find(ada.member, query, limit=5)

    assert {match.hit.title for match in found.matches} <= {"Bees"}
    assert found.correction != query
    assert len(suggest_pages(ada.member, query, 5)) <= 1


def test_a_title_beats_many_mentions_which_beat_one(ada):
    read(ada, "Swarms", FILLER)
    read(ada, "Many", f"{FILLER} {'swarm ' * 9}")
    read(ada, "One", f"{FILLER} swarm")

    assert titles(ada, "swarm") == ["Swarms", "Many", "One"]


def test_only_the_members_own_pages_are_found(ada, ben):
    read(ada, "Hive tools")
    read(ben, "Hive stands")

    assert titles(ada, "hive") == ["Hive tools"]
    assert [hit.title for hit in suggest_pages(ada.member, "hiv", 5)] == ["Hive tools"]
    assert find(ada.member, "stnads", limit=5).correction is None


def test_some_words_do_only_when_no_page_has_all(ada):
    read(ada, "Winter feeding")
    assert titles(ada, "winter feeding fondant") == ["Winter feeding"]
    assert strong(ada, "winter feeding fondant") == []
    assert titles(ada, "winter fondant") == []

    read(ada, "Fondant", "For feeding in winter")
    assert titles(ada, "winter feeding fondant") == ["Fondant"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"queen cells"', {"A"}),
        ("queen -cells", {"C"}),
        ('queen -"queen cell"', {"B", "C"}),
        ("queen SITE:bees.example", {"A", "B"}),
        ("queen site:wiki.bees.example", {"B"}),
        ("queen -site:bees.example", {"C"}),
        ("site:bees.example", {"A", "B"}),
        ("-queen", set()),
    ],
)
def test_operators_are_honoured(ada, query, expected):
    read(ada, "A", "A queen cell is capped.", url="https://www.bees.example/a")
    read(ada, "B", "Cells for a queen.", url="https://wiki.bees.example:8443/b")
    read(ada, "C", "The queen of hearts.", url="https://notbees.example/c")

    assert set(titles(ada, query)) == expected
    assert find(ada.member, query, limit=5).total == len(expected)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Dying queries, flying", "die query fly"),
        ("Die große_Straße", "grosse strasse"),
        ("ﬁle ﬁlters in C++ code", "file filter in c++ code"),
        ("東京の天気", "の天気"),
    ],
)
def test_a_phrase_is_found_however_it_is_written(ada, text, phrase):
    read(ada, "Wanted", text)
    read(ada, "Apart", " and ".join([*words(text), "の天"]).replace("の天気", "天気"))

    assert titles(ada, f'"{phrase}"') == ["Wanted"]


@pytest.mark.parametrize("query", ["honey", '"raw honey"'])
def test_paging_shows_each_match_once(ada, query):
    for number in range(7):
        read(ada, f"Jar {number}", "raw honey " * (number + 1))

    pages = [find(ada.member, query, limit=3, offset=offset) for offset in (0, 3, 6)]

    assert [page.has_more for page in pages] == [True, True, False]
    assert [match.hit.title for page in pages for match in page.matches] == titles(ada, query)
    assert pages[-1].total == 7


def test_a_search_can_be_limited_to_recent_pages(ada):
    now = timezone.now()
    read(ada, "Old honey", at=now - timedelta(days=40))
    read(ada, "New honey")

    assert titles(ada, "honey", since=now - timedelta(days=30)) == ["New honey"]


def test_the_snippet_is_where_the_words_meet(ada):
    read(ada, "Notes", f"Oxalic first. {FILLER}Treat mites with oxalic acid. {FILLER}")

    [match] = find(ada.member, "oxalic mite", limit=5).matches

    assert match.hit.snippet.startswith("…Treat mites with oxalic acid.")


def test_a_match_is_strong_when_the_query_names_the_page(ada):
    read(ada, "Treating varroa mites", "Use oxalic acid in winter.")

    assert strong(ada, "varroa mite") == ["Treating varroa mites"]
    assert strong(ada, "oxalic acid") == []


def test_a_broad_subject_has_no_strong_match(ada):
    for number in range(12):
        read(ada, f"Python lesson {number}")

    assert strong(ada, "python") == []
    assert strong(ada, "python lesson 7") == ["Python lesson 7"]


def test_what_was_opened_from_the_same_query_is_strong_until_forgotten(ada, ben):
    search = ada.finds("Bee disease", "https://example.org/efb", "European foulbrood")

    assert strong(ada, "bee disease") == ["European foulbrood"]
    assert titles(ben, "bee disease") == []
    forget_searches(ada.member, ada.member.searches.filter(pk=search.pk))
    assert titles(ada, "bee disease") == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kuberentes", "kubernetes"),
        ("kubrnetes ingress", "kubernetes ingress"),
        ("ingresss site:example.org", "ingress site:example.org"),
        ("libaries", "libraries"),
        ("libary", "library"),
        ("привед", "привет"),
        ("kubernetes", None),
        ("zeppelin", None),
    ],
)
def test_a_typo_is_corrected_to_a_word_that_was_read(ada, typed, meant):
    read(ada, "Notes", "Kubernetes ingress library, or libraries. Привет.")

    assert find(ada.member, typed, limit=5).correction == meant


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("conf", ["Confetti", "Configuring Émile’s nginx"]),
        ("configuri", ["Configuring Émile’s nginx"]),
        ("emile ng", ["Configuring Émile’s nginx"]),
        ("天気", ["東京の天気"]),
        ("figuring", []),
        ("", []),
    ],
)
def test_titles_are_suggested_as_they_are_typed(ada, typed, expected):
    for title in ["Configuring Émile’s nginx", "Confetti", "Concrete", "東京の天気"]:
        read(ada, title, "Configuration of 天気")

    assert [hit.title for hit in suggest_pages(ada.member, typed, 5)] == expected


def test_new_text_replaces_the_old(ada):
    read(ada, "News", "Drones are out", url="https://example.org/news")
    read(ada, "News", "Workers are in", url="https://example.org/news")

    assert (titles(ada, "drones"), titles(ada, "workers")) == ([], ["News"])


def test_a_forgotten_page_is_not_found_suggested_or_spelled_from(ada):
    read(ada, "Propolis tincture")

    forget_pages(ada.member, ada.member.pages.all())

    assert find(ada.member, "propolis", limit=5).total == 0
    assert find(ada.member, "propolsi", limit=5).correction is None
    assert suggest_pages(ada.member, "prop", 5) == []

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kith.models import Job
from pages import index
from pages.index import Document
from pages.index.models import Entry, Shelf
from pages.query import Filters
from pages.text import terms
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db


def document(number, text, title="Untitled"):
    return Document(number, "https://example.org/", title, text)


def search(shelf, query):
    return index.search(shelf, Filters.parse(query)).numbers.tolist()


def stored_index():
    with connection.cursor() as cursor:
        cursor.execute("SELECT block FROM pages_postings_data")
        return b"".join(block for (block,) in cursor.fetchall())


def test_a_rare_word_counts_for_more_whatever_other_shelves_hold():
    common = [document(number, "wax") for number in range(3, 20)]
    index.put("a", [document(1, "wax " + "comb " * 9), document(2, "comb " + "wax " * 9), *common])
    assert search("a", "wax comb") == [1, 2]

    index.put("b", [document(number, "comb") for number in range(500)])
    assert search("a", "wax comb") == [1, 2]


def test_the_oldest_document_wins_a_common_word_if_it_is_the_best():
    others = [document(number, "honey") for number in range(2, 3000)]
    index.put("a", [document(1, "", title="Honey"), *others])

    found = search("a", "honey")

    assert (found[0], len(found)) == (1, 2999)


@given(st.text("aZ1+#_. "))
def test_plain_text_is_cut_into_the_same_words_as_any_other(text):
    assert terms.words(f"{text} é") == [*terms.words(text), "é"]


def test_a_phrase_is_found_in_the_least_likely_of_many_documents():
    others = [document(number, "", title="Cells for a queen") for number in range(2, 2200)]
    index.put("a", [document(1, "A queen cell is capped."), *others])

    assert search("a", '"queen cells"') == [1]
    assert search("a", 'queen -"for a queen"') == [1]


WORDS = ["wax", "comb", "drone", "queen"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([1, 2, 3, 5, 10**9]), st.none() | st.lists(st.sampled_from(WORDS))
        )
    )
)
def test_after_any_changes_the_index_agrees_with_a_plain_scan(changes):
    index.discard("a")
    kept = {}
    for number, words in changes:
        if words is None:
            index.remove("a", [number])
            kept.pop(number, None)
        else:
            index.put("a", [document(number, " ".join(words))])
            kept[number] = words

    for query in (["wax"], ["comb", "queen"]):
        expected = {number for number, words in kept.items() if set(query) <= set(words)}
        assert set(search("a", " ".join(query))) == expected
    in_a_row = {number for number, words in kept.items() if "comb queen" in " ".join(words)}
    assert set(search("a", '"comb queen"')) == in_a_row
    assert sum(Shelf.objects.values_list("size", flat=True)) == len(kept)


SOME_WORDS = st.lists(st.sampled_from([*WORDS, "wax-comb"]), max_size=3).map(" ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.tuples(SOME_WORDS, SOME_WORDS), max_size=25), st.lists(SOME_WORDS, min_size=3))
def test_the_short_cut_to_named_documents_agrees_with_a_search(texts_and_titles, queries):
    index.discard("a")
    index.put("a", [document(number, *parts) for number, parts in enumerate(texts_and_titles)])

    for filters in map(Filters.parse, queries):
        assert index.named("a", filters).tolist() == index.search("a", filters).named.tolist()


@pytest.mark.django_db(transaction=True)  # FTS5 writes when a transaction commits.
@pytest.mark.parametrize("delete", [lambda: index.remove("a", [1]), lambda: index.discard("a")])
@pytest.mark.embedded  # It reads SQLite's own tables.
def test_no_word_is_ever_readable_and_even_its_digest_goes(delete):
    index.put("a", [document(1, "zymurgy")])
    index.put("b", [document(1, "zymurgy")])
    digest = Shelf.objects.get(name="a").digest("zymurgi")[4:].encode()  # Prefixes are shared.
    assert digest in stored_index()
    assert b"murg" not in stored_index() + Entry.objects.first().tokens.encode()

    delete()

    assert (search("a", "zymurgy"), search("b", "zymurgy")) == ([], [1])
    Job.objects.update(due_at=timezone.now())
    run_jobs()
    assert digest not in stored_index()

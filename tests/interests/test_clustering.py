import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.clustering import groups
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from profiles.agents import wealth
from tests.interests.reading import SUBJECTS, page_on

descriptions = st.lists(st.tuples(st.sampled_from(list(SUBJECTS)), st.integers(0, 99)), min_size=3)


def vectors_of(described):
    chance = np.random.default_rng(0)
    return [Vector.of_page(*page_on(*each), chance.normal(size=8) / 3) for each in described]


def corpus_of(vectors):
    corpus = Corpus()
    for vector in vectors:
        corpus.add(vector)
    return corpus


@given(descriptions)
def test_a_centroid_stands_in_for_its_pages(described):
    pages = vectors_of(described)
    corpus = corpus_of(pages)
    cosines = corpus.among(pages)
    centroid = Vector.from_bytes(bytes(corpus.centroid(pages)))
    similarities = corpus.similarities(pages, [centroid])[:, 0]

    assert similarities == pytest.approx(cosines.mean(axis=1), abs=0.01)
    assert centroid.cohesion == pytest.approx(
        cosines[np.triu_indices(len(pages), 1)].mean(), abs=0.01
    )


def test_a_page_s_own_weight_can_be_taken_out_of_a_centroid():
    pages = vectors_of([("bees", number) for number in range(5)])
    corpus = corpus_of(pages)
    centroid = corpus.centroid(pages)

    estimate = groups.cosine_without(corpus.similarities(pages[:1], [centroid]), centroid)

    exact = corpus.cosines(pages[:1], [corpus.centroid(pages[1:])])
    assert estimate == pytest.approx(exact, abs=0.01)


@given(descriptions)
def test_removing_a_page_leaves_the_corpus_as_if_it_had_never_been(described):
    first, *rest = vectors_of(described)
    corpus = Corpus.from_bytes(bytes(corpus_of([first, *rest])))

    corpus.remove(first)

    assert bytes(corpus) == bytes(corpus_of(rest))


def test_bisecting_parts_two_subjects_but_not_one():
    pages = [
        Vector.of_page(*page_on(subject, n)) for subject in ["bees", "chess"] for n in range(9)
    ]
    corpus = corpus_of(pages)

    halves = groups.bisect(corpus.among(pages))
    of_one = groups.bisect(corpus.among(pages[:9]))

    assert list(halves.in_second == halves.in_second[0]) == [True] * 9 + [False] * 9
    assert halves.affinity < 0.4
    assert of_one is None or of_one.affinity > 0.8


@given(st.lists(st.integers(-2000, 0), min_size=1))
def test_wealth_is_one_for_each_view_halving_every_hundred(clocks):
    expected = sum(0.5 ** (-clock / 100) for clock in clocks)

    assert wealth.worth(wealth.total(clocks), 0) == pytest.approx(expected)

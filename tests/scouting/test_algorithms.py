import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from profiles.agents.feed import Claim, allocate, has_twin
from profiles.agents.frontier import Frontier, Lead
from profiles.agents.scouting import CONSTANTS, Kind, Record, choose, query_for, trust

term_sets = st.sets(st.integers(0, 30), max_size=31)


@given(st.lists(st.tuples(st.floats(0.1, 99), st.integers(0, 500), st.integers(0, 9)), max_size=12))
def test_every_find_gets_one_place_in_its_interests_order(interests):
    claims = [
        Claim(wealth, idle, [(number, rank) for rank in range(size)])
        for number, (wealth, idle, size) in enumerate(interests)
    ]

    places = list(allocate(claims))

    for number, claim in enumerate(claims):
        assert [find for find in places if find[0] == number] == claim.finds


def test_equal_interests_take_turns_and_an_idle_one_gives_way():
    assert "".join(allocate([Claim(5, 0, "aaa"), Claim(5, 0, "bbb")])) == "ababab"
    assert "".join(allocate([Claim(5, 400, "aaa"), Claim(5, 0, "bbb")])).startswith("bba")


@given(term_sets.filter(bool), st.lists(term_sets, max_size=5))
def test_twins_are_pages_that_share_nearly_all_their_terms(page, others):
    def array(terms):
        return np.array(list(terms), np.uint16)

    expected = any(len(page & other) >= 0.9 * max(len(page), len(other)) for other in others)

    assert has_twin(array(page), [array(other) for other in others]) == expected
    assert has_twin(array(page), [array(other) for other in [*others, page]])


@given(st.lists(st.floats(0, 3), max_size=20))
def test_a_frontier_is_the_same_after_being_stored(promises):
    frontier = Frontier()
    for number, promise in enumerate(promises):
        frontier.add(str(number), Lead(f"https://example.org/{number}", promise, 1, number))
    for key, lead in frontier.in_order()[:2]:
        frontier.strike_off(key)
        frontier.note(lead, is_good=False)

    assert Frontier.from_json(json.loads(json.dumps(frontier.to_json()))) == frontier


def test_a_stored_frontier_keeps_only_its_best_leads():
    frontier = Frontier()
    for number in range(1000):
        frontier.add(str(number), Lead(f"https://example.org/{number}", number, 1))

    kept = Frontier.from_json(frontier.to_json()).leads

    assert set(kept) == {str(number) for number in range(1000 - CONSTANTS.most_leads, 1000)}


def test_followed_finds_beat_many_finds_and_those_beat_none():
    records = {
        Kind.SITES: Record(trips=3, brought=0, followed=0, dismissed=0),
        Kind.LINKS: Record(trips=3, brought=30, followed=0, dismissed=1),
        Kind.ENGINE: Record(trips=3, brought=2, followed=1, dismissed=0),
    }

    assert choose(records) == [Kind.ENGINE, Kind.LINKS]


def test_queries_try_every_pair_before_they_repeat():
    queries = [query_for(list("abcd"), trip) for trip in range(4)]

    assert queries == ["a b c", "a b d", "a c d", "a b c"]
    assert query_for(["a"], 5) == "a"


def test_an_offer_counts_for_more_the_more_alike_the_agents_are_within_bounds():
    assert 0 < trust(-9) == trust(0) < trust(0.3) < trust(1) == trust(9) == 1


def test_a_scout_remembers_nothing_that_a_database_would_refuse():
    frontier = Frontier()

    frontier.note(Lead("https://example.org/a%00?%00=1", 1), is_good=False)

    assert frontier.misses
    assert "\\u0000" not in json.dumps(frontier.to_json())

"""However the index got to where it is, it answers as one that has just read the database."""

import random
from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from community.actions import forgetting, joining, sharing
from community.models import Open
from community.models.rules import Change
from community.recommending import index, rows, tasks
from community.sics.mining import Acceptance, mine
from community.sics.table import Table
from community.sics.wordings import sought
from pages.hits import Hit
from pages.query import Filters
from tests.recommending.acts import ask, listed, searches, url
from tests.support.jobs import run_jobs

WORDS = ["bee", "honey", "wax", "tax", "form"]


def answers(actor):
    found = [ask(actor, text) for text in [*WORDS, "bee honey", "wax tax form"]]
    return [
        [(item.link.pk, item.promoted, item.reason, item.by) for item in each.links]
        + [(item.membership.pk, item.promoted, item.reason) for item in each.people]
        for each in found
    ]


@pytest.mark.parametrize("seed", range(3))
def test_an_index_that_followed_the_journal_agrees_with_a_fresh_one(ada, ben, cy, seed):
    dice = random.Random(seed)
    for _ in range(60):
        actor, page = dice.choice([ada, ben, cy]), f"page{dice.randrange(6)}"
        text = " ".join(dice.sample(WORDS, dice.randint(1, 2)))
        search = searches(actor, text, dice.choice([page, page, None]), days_ago=dice.randrange(50))
        match dice.randrange(15):
            case 0:
                forgetting.forget_searches(actor.member, actor.member.searches.filter(text=text))
            case 1:
                forgetting.withdraw_opens(Open.objects.filter(link__url=url(page)))
            case 2:
                joining.choose_sharing(actor.membership, dice.choice(["named", "anonymous"]))
            case 3:
                sharing.share_link(actor.membership, Hit.clean(url(page)), dice.choice(WORDS))
            case 4 if shown := search.recommendations.first():
                sharing.judge(shown, useful=dice.random() < 0.5)
            case 5:
                run_jobs()
    followed = answers(ada)

    index._indexes.clear()

    assert any(followed)
    assert answers(ada) == followed


def test_what_was_rolled_back_is_forgotten_though_its_ids_come_round_again(ada, ben):
    with suppress(InterruptedError), transaction.atomic():
        searches(ada, "quokka", "undone")
        assert listed(ben, "quokka") == ["undone"]
        raise InterruptedError
    ada.finds("wombat", url("kept"))

    assert listed(ben, "quokka") == []
    assert listed(ben, "wombat") == ["kept"]


def test_a_process_that_slept_through_a_trimmed_journal_catches_up(ada, ben, monkeypatch):
    searches(ada, "quokka", "first")
    ada.finds("wombat", url("missed"))
    ada.finds("numbat", url("last"))
    monkeypatch.setattr(tasks, "JOURNAL_LENGTH", 1)

    tasks.catch_up.run()

    assert Change.objects.count() == 1
    assert listed(ben, "wombat") == ["missed"]


def test_more_links_cost_no_more_queries(ada, ben):
    def count_queries():
        ask(ben, "bees")
        with CaptureQueriesContext(connection) as queries:
            ask(ben, "bees")
        return len(queries)

    for number in range(2):
        ada.finds("bees", url(number))
    few = count_queries()
    for number in range(2, 20):
        ada.finds("bees", url(number))

    assert count_queries() == few


def test_an_open_that_commits_while_the_index_catches_up_counts_once(ada, ben, cy, monkeypatch):
    searches(ada, "quokka", "page")
    assert listed(cy, "quokka") == ["page"]
    sharing.share_link(ada.membership, Hit.clean(url("page")), "A note")
    read_journal = rows.journal

    def read_just_before_ben_opens(*arguments):
        entries = read_journal(*arguments)
        ben.finds("wombat", url("page"))
        return entries

    with monkeypatch.context() as patch:
        patch.setattr(rows, "journal", read_just_before_ben_opens)
        assert listed(cy, "quokka") == ["page"]

    assert listed(cy, "wombat") == ["page"]
    with index.remembering(cy.membership.community_id) as memory:
        assert memory.opens["alive"].sum() == Open.objects.count()


def test_a_dissolved_community_leaves_no_index(lab, ada):
    searches(ada, "quokka", "page")
    community_id = lab.pk

    joining.dissolve(lab)

    assert community_id not in [pk for pk, _ in index._indexes]


@given(st.lists(st.tuples(st.sets(st.sampled_from(WORDS)), st.integers(1, 4)), max_size=20))
def test_apriori_agrees_with_counting(opens):
    counted = Counter(
        (" ".join(words), who)
        for terms, member in opens
        for size in (1, 2)
        for words in combinations(sorted(terms), size)
        for who in (None, member)
    )

    rules = mine([Acceptance(" ".join(terms), who, frozenset([who])) for terms, who in opens])

    assert {(rule.words, rule.member_id): rule.opens for rule in rules} == {
        key: count for key, count in counted.items() if count >= 2
    }


@given(st.lists(st.sampled_from([*WORDS, "ü", "7", " ", "\t", "-", '"', "„", "site:", "a.org"])))
def test_a_stored_query_is_read_as_it_was_when_it_was_asked(parts):
    query = "".join(parts)

    assert sought(query) == Filters.parse(query).words


@given(st.lists(st.tuples(st.sampled_from([0, 1, 40, 2500]), st.integers(0, 9)), max_size=6))
def test_a_table_finds_what_a_scan_would(steps):
    table, values = Table(key=np.int32), np.zeros(0, int)
    for count, struck in steps:
        added = np.arange(count) * 7 % 10
        table.append(count, key=added)
        table.strike("key", [struck])
        values = np.append(values, added)
        values[values == struck] = -1

        expected = np.flatnonzero(np.isin(values, [3, 8])).tolist()
        for _ in range(15):  # Often enough for the new rows to be sorted in
            assert sorted(table.find("key", [3, 8])) == expected

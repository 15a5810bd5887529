"""Imported pages are fetched only if the member agrees, and politely."""

import time

import pytest

from community.actions.sharing import set_always_private
from profiles.imports import reading, running
from profiles.models import Page
from tests.imports.support import NOON, Link, bring, netscape, send, shown, takeout, undo
from tests.support.jobs import run_jobs
from tests.support.web import article


@pytest.fixture
def links(site):
    return [
        Link(site.add(f"/{day}", article(f"Day {day}", "Herons wade. " * 30)), "Saved", NOON + day)
        for day in [2, 1, 3]
    ]


def fetched(site):
    return [path for path in site.paths if path != "/robots.txt"]


def states(actor):
    return set(actor.member.pages.values_list("reading", flat=True))


def test_nothing_is_fetched_until_the_member_agrees(ada, site, links):
    source = bring(ada, netscape(links))
    assert (site.requests, states(ada)) == ([], {Page.Reading.TITLE_ONLY})

    agreed = ada.client.post(f"/imports/{source.pk}/reading/", {"read": ""}, follow=True)
    run_jobs()

    assert "is reading your pages" in shown(agreed)
    assert "has read all" in shown(ada.client.get(source.get_absolute_url()))
    assert "Saved" in shown(ada.client.get("/history/", {"q": "herons"}))


def test_pages_are_read_newest_first_and_keep_the_members_title(ada, site, links):
    undated = Link(site.add("/undated", article("Its own title", "Egrets too. " * 30)), "", "")
    gone = Link(f"{site.url}/gone", at=NOON + 9)

    bring(ada, netscape([undated, gone, *links]), reads_pages="on")

    assert fetched(site) == ["/gone", "/3", "/2", "/1", "/undated"]
    assert set(ada.member.pages.values_list("title", "reading")) == {
        ("A page", Page.Reading.TITLE_ONLY),
        ("Saved", Page.Reading.FETCHED),
        ("Its own title", Page.Reading.FETCHED),
    }


def test_a_site_is_asked_no_faster_than_the_fetch_delay(ada, site, links, settings):
    settings.FETCH_DELAY = 0.3
    seen = []
    for path, reply in site.routes.items():
        site.routes[path] = lambda _, reply=reply: seen.append(time.monotonic()) or reply

    bring(ada, takeout(links), reads_pages="on")

    assert fetched(site) == ["/3", "/2", "/1"]
    assert seen[-1] - seen[0] > settings.FETCH_DELAY


def test_the_member_can_stop_the_reading(ada, site, links):
    page = send(ada, takeout(links), reads_pages="on").url
    running.advance(ada.member.imports.get().pk)
    assert "3 to go" in shown(ada.client.get(page))

    ada.client.post(f"{page}reading/", {"stop": ""})
    run_jobs()

    assert (site.requests, states(ada)) == ([], {Page.Reading.TITLE_ONLY})


def test_agreeing_covers_the_pages_of_that_file_and_no_others(ada, site, links):
    bring(ada, takeout(links))

    bring(ada, takeout(links[:1]), reads_pages="on")

    assert fetched(site) == ["/2"]


def test_undoing_an_import_withdraws_its_agreement(ada, site, links):
    bring(ada, takeout(links))
    send(ada, netscape(links), reads_pages="on")
    agreed = ada.member.imports.get(reads_pages=True)
    running.advance(agreed.pk)
    reading.line_up(ada.pk)

    undo(ada, agreed)

    assert (site.requests, states(ada)) == ([], {Page.Reading.TITLE_ONLY})


def test_a_site_made_private_after_the_import_is_not_fetched(ada, site, links):
    source = bring(ada, takeout(links))
    set_always_private(ada.member, [], ["127.0.0.1"])

    ada.client.post(f"/imports/{source.pk}/reading/", {"read": ""})
    run_jobs()

    assert site.requests == []


def test_a_page_that_a_colleague_has_just_opened_gets_the_sites_next_turn(
    ada, ben, site, links, monkeypatch
):
    monkeypatch.setattr(reading, "SHIFT_SECONDS", 0.05)
    monkeypatch.setattr(reading, "LONGEST_NAP_SECONDS", 0.01)
    send(ada, takeout(links), reads_pages="on")
    running.advance(ada.member.imports.get().pk)
    ben.finds("herons", site.add("/live", article("Live", "Now. " * 30)))

    assert reading.read_for_a_shift(ada.member)
    assert site.requests == []
    monkeypatch.undo()
    run_jobs()
    assert fetched(site) == ["/live", "/3", "/2", "/1"]


@pytest.mark.parametrize("fields", [{}, {"reads_pages": "on"}])
def test_the_agents_learn_from_an_import_whether_or_not_it_is_read(ada, links, fields):
    bring(ada, takeout(links), **fields)

    assert ada.member.placements.count() == len(links)

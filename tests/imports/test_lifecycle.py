"""Repeating, undoing and resuming an import, and who may see it."""

import os

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kith import jobs
from kith.models import Job
from profiles.history.signals import pages_changed
from profiles.imports import running
from profiles.imports.live import ImportWatch
from profiles.models import Page, Visit
from profiles.models.imports import Bookmark, Import, Overlap, Skip, uploads_folder
from tests.imports.support import (
    bring,
    case,
    counts,
    netscape,
    numbered,
    send,
    shown,
    takeout,
    undo,
    urls_of,
)
from tests.support.jobs import run_jobs


def everything():
    return [
        list(model.objects.order_by("pk").values()) for model in [Page, Visit, Bookmark, Overlap]
    ]


@pytest.fixture
def on_batch():
    """Calls a function with the number of each batch, inside the batch's transaction."""
    calls, hooks = [], []

    def receiver(**_):
        calls.append(None)
        for hook in hooks:
            hook(len(calls))

    pages_changed.connect(receiver)
    yield hooks.append
    pages_changed.disconnect(receiver)


def test_imported_titles_notes_and_tags_can_be_searched_at_once(ada, ben):
    bring(ada, case("firefox-bookmarks.html"))

    for query in ["seed list", "frost", "garden"]:
        assert "Seed list" in shown(ada.client.get("/history/", {"q": query}))
        assert "Seed list" not in shown(ben.client.get("/history/", {"q": query}))


@pytest.mark.parametrize("name", ["chrome-bookmarks.html", "firefox-places.sql", "urls.txt"])
def test_repeating_an_import_changes_nothing_and_one_undo_removes_it(ada, name):
    first = bring(ada, case(name))
    before = everything()

    again = bring(ada, case(name), "another name")

    assert everything() == before
    assert counts(again) == (0, first.imported + first.duplicates, first.skipped)
    assert Skip.objects.count() == first.skipped
    assert "imported this file before" in shown(ada.client.get(again.get_absolute_url()))
    undo(ada, ada.member.imports.get())
    assert everything() == [[], [], [], []]


def test_undo_keeps_what_the_member_opened_and_what_others_imported(ada, ben):
    links = numbered(3)
    ada.finds("before", links[0].url, "Opened before")
    source = bring(ada, netscape(links))
    bring(ben, netscape(links))
    ada.finds("after", links[1].url)
    Job.objects.all().delete()  # These pages are on no server.

    undo(ada, source)

    assert urls_of(ada) == {links[0].url, links[1].url}
    assert ada.member.pages.get(url=links[0].url).title == "Opened before"
    assert not Bookmark.objects.filter(page__member=ada.pk).exists()
    assert not ada.member.imports.exists()
    assert len(urls_of(ben)) == 3
    assert "Page 2" not in shown(ada.client.get("/history/", {"q": "page"}))


@pytest.mark.parametrize("undone", [0, 1])
def test_undoing_one_of_two_overlapping_imports_leaves_all_of_the_other(ada, undone):
    files = [numbered(200)[:150], numbered(200)[50:]]
    sources = [bring(ada, takeout(links)) for links in files]

    undo(ada, sources[undone])

    assert urls_of(ada) == {link.url for link in files[1 - undone]}


def test_an_import_can_be_undone_while_it_runs(ada, on_batch, uploads):
    undo_url = send(ada, netscape(numbered(500))).url + "undo/"
    on_batch(lambda number: number == 2 and ada.client.post(undo_url))

    run_jobs()

    assert (urls_of(ada), uploads(), Import.objects.count()) == (set(), [], 0)


def test_an_interrupted_import_goes_on_where_it_stopped(ada, on_batch):
    send(ada, netscape(numbered(300)))
    on_batch(lambda number: 1 / (number - 2))
    with pytest.raises(ZeroDivisionError):
        running.advance(Import.objects.get().pk)
    assert 0 < len(urls_of(ada)) < 300

    run_jobs()

    assert counts(Import.objects.get()) == (300, 0, 0)


def test_an_import_that_never_gets_anywhere_ends_and_its_file_is_deleted(ada, on_batch, uploads):
    page = send(ada, netscape(numbered(3))).url
    on_batch(lambda _: 1 / 0)
    for _ in range(running.MAX_ATTEMPTS):
        with pytest.raises(ZeroDivisionError):
            running.advance(Import.objects.get().pk)

    run_jobs()

    assert "interrupted every time" in shown(ada.client.get(page))
    assert uploads() == []


def test_the_hourly_tidy_up_resumes_lost_work_and_deletes_stray_files(ada, uploads):
    send(ada, netscape(numbered(3)))
    Job.objects.all().delete()
    (uploads_folder() / "stray").touch()
    for path in uploads():
        os.utime(path, (0, 0))

    jobs.enqueue("profiles.imports.tasks.tidy_up")
    run_jobs()

    assert (len(urls_of(ada)), uploads()) == (3, [])


def test_deleting_a_member_deletes_their_waiting_file(
    ada, uploads, django_capture_on_commit_callbacks
):
    bring(ada, takeout(numbered(3)))
    bring(ada, netscape(numbered(3)))
    send(ada, takeout(numbered(4)))
    assert len(uploads()) == 1

    with django_capture_on_commit_callbacks(execute=True):
        ada.member.delete()
    run_jobs()

    assert (uploads(), everything()) == ([], [[], [], [], []])


def test_entries_are_written_in_batches_and_not_one_by_one(ada):
    send(ada, netscape(numbered(1000)))

    with CaptureQueriesContext(connection) as queries:
        running.advance(Import.objects.get().pk)

    assert len(queries) < 800


def test_an_import_is_its_members_alone(ada, ben):
    source = bring(ada, case("chrome-bookmarks.html"), "secret-plans.html")
    base = source.get_absolute_url()

    for path in ["", "skipped/", "undo/", "folders/", "share/?community=lab"]:
        assert ada.client.get(base + path).status_code == 200
        assert ben.client.get(base + path).status_code == 404
    for path in ["undo/", "reading/", "share/?community=lab"]:
        assert ben.client.post(base + path).status_code == 404
    assert "secret-plans" not in shown(ben.client.get("/imports/"))
    for key in ["", str(source.pk)]:
        assert "secret-plans" in ImportWatch(ada.member, key).render()
        assert "secret-plans" not in ImportWatch(ben.member, key).render()

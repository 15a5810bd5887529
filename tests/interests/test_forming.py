from datetime import timedelta

import pytest
from django.utils import timezone

from kith.models import Job
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from pages.signals import model_arrived
from profiles.history.actions import store_fetched
from profiles.interests import tasks
from profiles.interests.queries import top_interests
from profiles.models.interests import Placement, View
from tests.interests.reading import interest_in, interests, page_on, read, stored_state, visit
from tests.support.jobs import run_jobs


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("run", [6, 3, 1])
def test_a_dozen_pages_on_two_subjects_make_two_interests(ada, request, with_model, run):
    if with_model:
        request.getfixturevalue("model")
    for _ in range(6 // run):
        read(ada, "bees", run)
        read(ada, "sailing", run)

    assert [(each["state"], each["pages"]) for each in interests(ada)] == [("active", 6)] * 2
    page = ada.client.get("/interests/").text
    assert interest_in(ada, "bees")["label"] in page
    assert interest_in(ada, "sailing")["label"] in page


def test_two_pages_are_not_yet_an_interest(ada):
    read(ada, "bees", 2)

    assert interests(ada) == []
    assert "Kith has seen 2 pages so far" in ada.client.get("/interests/").text


def test_a_stray_page_joins_no_interest(ada):
    bees = read(ada, "bees", 6)
    [stray] = read(ada, "chess", 1)
    bees += read(ada, "bees", 6)

    assert top_interests([stray.pk, *(page.pk for page in bees)]) == {
        page.pk: interest_in(ada, "bees")["id"] for page in bees
    }


def test_a_revisit_is_attention_but_not_another_page(ada):
    first, *_ = read(ada, "bees", 5)
    before = interest_in(ada, "bees")

    visit(ada, first.url, first.title, first.content.text)
    run_jobs()

    after = interest_in(ada, "bees")
    assert after["pages"] == 5
    assert after["wealth"] == pytest.approx(before["wealth"] * 0.5 ** (1 / 100) + 1, abs=0.01)


def test_a_repeated_job_changes_nothing(ada):
    read(ada, "bees", 6)
    before = stored_state(ada)

    tasks.follow.run(member_id=ada.pk)
    tasks.catch_up.run(member_id=ada.pk)

    assert stored_state(ada) == before


def test_the_outcome_is_the_same_whether_visits_come_singly_or_at_once(ada, ben):
    for subject in ["bees", "sailing", "bees", "chess"]:
        for _ in range(7):
            read(ada, subject, 1)
    for subject in ["bees", "sailing", "bees", "chess"]:
        read(ben, subject, 7, learn=False)
    run_jobs()

    singly, at_once = ([(i["pages"], i["wealth"]) for i in interests(who)] for who in (ada, ben))
    assert singly == at_once
    assert sorted(pages for pages, _ in singly) == [7, 7, 14]


def test_later_visits_wait_for_a_page_that_is_being_fetched(ada):
    waiting = unread_page(ada, "Bees and honey in the hive")
    read(ada, "bees", 4)
    assert interests(ada) == []

    store_fetched(waiting.pk, *page_on("bees", 99))
    run_jobs()

    assert interest_in(ada, "bees")["pages"] == 5


def test_a_fetch_that_never_ends_holds_nothing_up_for_long(ada):
    unread_page(ada, "Something else")
    View.objects.update(queued_at=timezone.now() - timedelta(hours=1))

    read(ada, "bees", 4)

    assert interest_in(ada, "bees")["pages"] == 4


def test_a_page_that_cannot_be_fetched_is_placed_by_its_title(ada, site):
    read(ada, "sailing", 5)
    read(ada, "bees", 5)

    page = visit(ada, f"{site.url}/gone", "The queen and her hive", None)
    run_jobs()

    assert "/gone" in site.paths
    assert top_interests([page.pk]) == {page.pk: interest_in(ada, "bees")["id"]}


def test_a_page_whose_text_changed_is_read_again(ada):
    read(ada, "bees", 5)
    read(ada, "sailing", 5)
    page = visit(ada, "https://example.org/soon", "Soon", "Under construction")
    run_jobs()
    assert top_interests([page.pk]) == {}

    visit(ada, page.url, *page_on("bees", 99))
    run_jobs()

    assert top_interests([page.pk]) == {page.pk: interest_in(ada, "bees")["id"]}
    assert Corpus.from_bytes(ada.member.profile.corpus).size == 11


def test_the_model_may_arrive_after_interests_have_formed(ada, request):
    read(ada, "bees", 6)
    before = interest_in(ada, "bees")["id"]

    request.getfixturevalue("model")
    model_arrived.send(sender=None)
    read(ada, "bees", 2)

    assert all(Vector.from_bytes(each.vector).meaning.size for each in Placement.objects.all())
    assert [(each["id"], each["pages"]) for each in interests(ada)] == [(before, 8)]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("…", "?! -- ..."),
        ("The same", "Exactly the same words each time."),
        ("Huge", " ".join(f"word{number}" for number in range(12_000))),
        ("1 2 3", "\x01\x02 ÿØÿà 0x00 12345"),
        ("蜜蜂的饲养", "蜜蜂采集花蜜。蜂箱里的蜂王。ミツバチとハチミツ"),
    ],
    ids=["empty", "identical", "huge", "not text", "unspaced"],
)
def test_odd_pages_break_nothing(ada, title, text):
    odd = [visit(ada, f"https://odd.example/{number}", title, text) for number in range(14)]
    read(ada, "bees", 6)

    assert interest_in(ada, "bees")["pages"] == 6
    assert len(interests(ada)) <= 2
    assert ada.client.get(f"/interests/pages/{odd[0].pk}/").status_code == 200


def unread_page(actor, title):
    page = visit(actor, "https://slow.example/", title, None)
    Job.objects.filter(kind__endswith="read_page").delete()
    return page

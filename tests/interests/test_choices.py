"""What a member changes stays changed, and what they forget is gone."""

import pytest

from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector, bucket_of
from profiles.history.actions import forget_pages
from profiles.interests import learning
from profiles.interests.queries import top_interests
from profiles.models.interests import Interest, Profile
from tests.interests.reading import (
    change,
    interest_in,
    interests,
    page_on,
    read,
    stored_state,
    visit,
)
from tests.support.jobs import run_jobs


@pytest.fixture
def bees(ada):
    read(ada, "bees", 6)
    read(ada, "chess", 6)
    return interest_in(ada, "bees")


def by_id(actor, interest):
    return next(each for each in interests(actor) if each["id"] == interest["id"])


def forget(actor, *pages):
    forget_pages(actor.member, actor.member.pages.filter(pk__in=[page.pk for page in pages]))


def test_a_name_is_kept_until_it_is_cleared(ada, bees):
    change(ada, bees, "rename", name="My <b>apiary</b>")
    read(ada, "bees", 8)
    assert by_id(ada, bees)["label"] == "My <b>apiary</b>"
    assert "My &lt;b&gt;apiary" in ada.client.get("/interests/").text

    change(ada, bees, "rename", name=" ")
    assert "bees" in by_id(ada, bees)["label"].lower()


def test_a_pinned_interest_never_rests(ada, bees, hurry):
    hurry(half_life=3, resting_views_per_page=1)
    change(ada, bees, "pin", on="true")
    read(ada, "stars", 20)
    assert by_id(ada, bees)["state"] == "active"

    change(ada, bees, "pin", on="false")
    run_jobs()
    assert by_id(ada, bees)["state"] == "resting"


def test_a_muted_interest_collects_its_pages_but_does_no_work(ada, bees):
    change(ada, bees, "mute", on="true")
    read(ada, "bees", 4)

    assert (by_id(ada, bees)["muted"], by_id(ada, bees)["pages"]) == (True, 10)
    assert [each.pk for each in Interest.objects.at_work()] == [interest_in(ada, "chess")["id"]]


def test_merged_interests_stay_one(ada, bees):
    change(ada, interest_in(ada, "chess"), "merge", to=bees["id"])
    read(ada, "chess", 8)
    read(ada, "bees", 8)

    assert [(each["id"], each["pages"]) for each in interests(ada)] == [(bees["id"], 28)]


def test_merging_does_not_lift_a_muting(ada, bees):
    change(ada, bees, "mute", on="true")

    change(ada, bees, "merge", to=interest_in(ada, "chess")["id"])

    assert [each["muted"] for each in interests(ada)] == [True]


def test_a_moved_page_stays_where_it_was_put(ada, bees):
    moved, dropped = read(ada, "chess", 2)
    ada.client.post(f"/interests/pages/{moved.pk}/move/", {"to": bees["id"]})
    ada.client.post(f"/interests/pages/{dropped.pk}/move/", {"to": ""})

    visit(ada, dropped.url, dropped.title, dropped.content.text)
    read(ada, "chess", 6)

    assert top_interests([moved.pk, dropped.pk]) == {moved.pk: bees["id"]}
    assert "You put this page in" in ada.client.get(f"/interests/pages/{moved.pk}/").text


@pytest.mark.parametrize(("fields", "pages_left"), [({}, 17), ({"with_pages": "on"}, 11)])
def test_a_forgotten_interest_does_not_form_again_from_its_pages(ada, bees, fields, pages_left):
    change(ada, bees, "forget", **fields)
    read(ada, "bees", 1)
    read(ada, "chess", 4)

    assert [each["pages"] for each in interests(ada)] == [10]
    assert ada.member.pages.count() == pages_left


def test_forgotten_pages_leave_no_trace_even_before_the_worker_runs(ada, bees):
    secrets = [
        visit(ada, f"https://x.example/{n}", "Bees", page_on("bees", n)[1] + " zanzibar" * 30)
        for n in range(20, 24)
    ]
    run_jobs()
    assert interest_in(ada, "zanzibar")

    forget(ada, *secrets)

    assert "zanzibar" not in (repr(stored_state(ada)) + ada.client.get("/interests/").text).lower()
    assert Corpus.from_bytes(Profile.objects.get().corpus).frequencies[bucket_of("zanzibar")] == 0
    for centroid in filter(None, Interest.objects.values_list("centroid", flat=True)):
        assert bucket_of("zanzibar") not in Vector.from_bytes(centroid).buckets
    run_jobs()
    assert (interest_in(ada, "bees")["id"], by_id(ada, bees)["pages"]) == (bees["id"], 6)


def test_a_label_outlasts_a_forgotten_page_unless_it_came_of_that_page(ada, bees):
    forget(ada, ada.member.pages.filter(url__contains="bees").first())
    assert by_id(ada, bees)["label"] == bees["label"]

    secret = visit(ada, "https://x.example/", "Bees of Zanzibar", page_on("bees", 20)[1])
    run_jobs()
    Interest.objects.filter(pk=bees["id"]).update(title="Zanzibar bees")
    forget(ada, secret)
    assert by_id(ada, bees)["label"] == "Unnamed interest"


def test_a_forgotten_page_s_words_go_from_an_interest_that_it_had_left(ada, bees):
    secret = visit(ada, "https://x.example/", "Chess in Zanzibar", page_on("chess", 20)[1])
    run_jobs()
    # As after a review, which moves pages without naming their old interest afresh
    Interest.objects.filter(pk=bees["id"]).update(title="Zanzibar", words=["Zanzibar", "bees"])

    forget(ada, secret)

    assert "zanzibar" not in repr(stored_state(ada)).lower()
    run_jobs()
    assert interest_in(ada, "bees")["id"] == bees["id"]


def test_forgetting_a_page_leaves_other_interests_alone(ada, bees):
    forget(ada, ada.member.pages.filter(url__contains="chess").first())

    assert by_id(ada, bees) == bees


def test_forgetting_every_page_leaves_nothing(ada, bees):
    forget(ada, *ada.member.pages.all())
    assert interests(ada) == []

    run_jobs()
    _, *rows = stored_state(ada)
    assert rows == [[], [], [], []]
    assert not Corpus.from_bytes(Profile.objects.get().corpus).frequencies.any()


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something after the next turn has read its pages, and before it writes."""

    def arrange(interruption):
        finish = learning.Turn.finish

        def interrupted(turn):
            monkeypatch.setattr(learning.Turn, "finish", finish)
            interruption()
            finish(turn)

        monkeypatch.setattr(learning.Turn, "finish", interrupted)

    return arrange


def test_a_page_forgotten_during_a_turn_is_not_learned(ada, bees, meanwhile):
    secret = visit(ada, "https://bees.example/x", "Zanzibar", page_on("bees", 99)[1])
    meanwhile(lambda: forget(ada, secret))

    read(ada, "bees", 1)

    assert by_id(ada, bees)["pages"] == 7
    assert Corpus.from_bytes(Profile.objects.get().corpus).frequencies[bucket_of("zanzibar")] == 0


def test_an_edit_during_a_turn_is_not_undone(ada, bees, meanwhile):
    chess = interest_in(ada, "chess")
    meanwhile(lambda: change(ada, bees, "merge", to=chess["id"]))

    read(ada, "bees", 2)

    assert [(each["id"], each["pages"]) for each in interests(ada)] == [(chess["id"], 14)]


def test_a_text_that_changes_during_a_turn_is_read_again(ada, bees, meanwhile):
    page = visit(ada, "https://example.org/soon", "Soon", "Under construction")
    meanwhile(lambda: visit(ada, page.url, *page_on("bees", 99)))

    run_jobs()

    assert top_interests([page.pk]) == {page.pk: bees["id"]}


def test_interests_are_their_member_s_alone(ada, ben, bees):
    page = ada.member.pages.first()
    [own_page, *_] = read(ben, "stars", 3)
    before = stored_state(ada)
    pk = bees["id"]

    for path in [f"{pk}/", f"pages/{page.pk}/"]:
        assert ben.client.get(f"/interests/{path}").status_code == 404
    changes = [f"{pk}/{verb}" for verb in ["rename", "pin", "mute", "merge", "forget"]]
    for path in [*changes, f"pages/{page.pk}/move"]:
        assert ben.client.post(f"/interests/{path}/", {"on": "true"}).status_code == 404
    for path in [f"pages/{own_page.pk}/move", f"{interest_in(ben, 'stars')['id']}/merge"]:
        assert ben.client.post(f"/interests/{path}/", {"to": pk}).status_code == 400
    assert len(interests(ben)) == 1
    assert stored_state(ada) == before


@pytest.mark.parametrize(
    ("verb", "fields"),
    [
        ("rename", {"name": "x" * 81}),
        ("rename", {"name": "a\x00b"}),
        ("merge", {}),
        ("merge", {"to": "bees"}),
        ("merge", {"to": "9" * 30}),
        ("merge", {"to": "{id}"}),
    ],
)
def test_a_bad_edit_is_refused(ada, bees, verb, fields):
    fields = {name: value.format(**bees) for name, value in fields.items()}

    assert ada.client.post(f"/interests/{bees['id']}/{verb}/", fields).status_code == 400
    assert by_id(ada, bees) == bees


def test_the_api_makes_the_same_edits(ada, bees):
    def call(method, path, body=None):
        response = getattr(ada.api, method)(f"/api/v1{path}", body, "application/json")
        assert response.status_code == 204, response.text

    chess = interest_in(ada, "chess")
    [dropped] = ada.api.get(f"/api/v1/interests/{chess['id']}/pages?limit=1").json()

    call("put", "/placements", {"url": dropped["url"], "interest": None})
    call("patch", f"/interests/{bees['id']}", {"name": "Pastimes", "pinned": True, "muted": True})
    call("post", f"/interests/{chess['id']}/merge", {"into": bees["id"]})
    call("put", "/tie-breaking", {"on": False})

    one = ada.api.get(f"/api/v1/interests/{bees['id']}").json()
    assert (one["label"], one["pinned"], one["muted"], one["pages"]) == ("Pastimes", True, True, 11)
    assert ada.api.get("/api/v1/tie-breaking").json() == {"on": False}
    assert ada.api.delete(f"/api/v1/interests/{bees['id']}?with_pages=true").status_code == 204
    assert [page.url for page in ada.member.pages.all()] == [dropped["url"]]

from datetime import timedelta

import pytest
from django.utils import timezone

from profiles.models import Page
from tests.support.database import is_stored
from tests.support.jobs import run_jobs
from tests.support.web import Reply, article


def visit(actor, *visits):
    return actor.api.post("/api/v1/visits", list(visits), "application/json")


def history(actor, **window):
    return actor.api.get("/api/v1/history", window).json()


def found(actor, word):
    return [hit["title"] for hit in actor.search(word, private="true")["mine"]]


def test_history_has_one_item_for_each_page_newest_first(ada, ben):
    visit(
        ada,
        {"url": "https://a.example/", "title": "A", "at": "2026-01-01T00:00:00Z"},
        {"url": "https://b.example/", "title": "B", "at": "2026-01-02T00:00:00"},
        {"url": "http://www.a.example", "at": "2026-01-03T02:00:00+02:00"},
    )

    assert history(ada, limit=1) == {
        "count": 2,
        "items": [
            {
                "url": "https://a.example/",
                "title": "A",
                "at": "2026-01-03T00:00:00Z",
                "interest": None,
            }
        ],
    }
    assert [item["title"] for item in history(ada, offset=1)["items"]] == ["B"]
    assert history(ben)["count"] == 0


def test_one_bad_visit_is_reported_and_costs_no_other(ada):
    reply = visit(
        ada,
        {"url": "javascript:void(0)"},
        {"url": "https://a.example/", "title": "Nul\0 and \ud800"},
        {"url": "https://mail.google.com/"},
        {"url": "https://b.example/", "at": "0001-01-01T00:00:00+14:00"},
    ).json()

    assert (reply["added"], [skip["index"] for skip in reply["skipped"]]) == (1, [0, 2, 3])
    assert history(ada)["items"][0]["title"] == "Nul and"


@pytest.mark.parametrize("body", [[{"url": "https://a.example/"}] * 101, {}, [{}], "{"])
def test_a_malformed_or_oversized_batch_is_refused(ada, body):
    assert ada.api.post("/api/v1/visits", body, "application/json").status_code in {400, 422}
    assert history(ada)["count"] == 0


def test_a_changed_page_is_read_again_and_a_failed_fetch_keeps_its_text(ada, site):
    def revisit(reply):
        Page.objects.update(read_at=timezone.now() - timedelta(days=1))
        visit(ada, {"url": site.add("/page", reply)})
        run_jobs()

    revisit(article("First", "All about quokkas."))
    assert found(ada, "quokkas") == ["First"]

    revisit(article("Second", "All about wombats."))
    revisit(Reply(status=500))

    assert (found(ada, "quokkas"), found(ada, "wombats")) == ([], ["Second"])


def test_a_fetch_never_replaces_what_the_member_captured(ada, site):
    url = site.add("/page", article("Sign in", "Members only."))

    visit(ada, {"url": url})
    visit(ada, {"url": url, "html": article("Minutes", "We chose the quokka.").body})
    Page.objects.update(read_at=timezone.now() - timedelta(days=1))
    visit(ada, {"url": url})
    run_jobs()

    assert found(ada, "quokka") == ["Minutes"]
    assert "/page" not in site.paths


def test_deleting_a_page_forgets_the_members_opens_of_it(ada, ben, site):
    url = site.add("/quokka", article("Quokka", "Quokkas smile."))
    ada.finds("marsupials", url, "Quokka")
    run_jobs()

    assert ada.api.delete(f"/api/v1/history?url={url}/").status_code == 204

    assert ben.search("marsupials")["community"] == []
    assert not is_stored("quokka")

import json
from datetime import UTC, datetime

import pytest

from tests.finding.support import read, titles

OLD = datetime(2020, 5, 1, 12, tzinfo=UTC)


def test_the_history_is_searched_a_page_at_a_time_and_nothing_is_recorded(ada):
    read(ada, "Honey", "Raw honey sets.", url="https://example.org/raw", at=OLD)
    read(ada, "Toast", "With honey.")

    def search(**parameters):
        return ada.api.get("/api/v1/history/search", parameters).json()

    assert search(q="honey", limit=1) == {
        "count": 2,
        "items": [
            {
                "url": "https://example.org/raw",
                "title": "Honey",
                "snippet": "Raw honey sets.",
                "at": "2020-05-01T12:00:00Z",
                "strong": True,
            }
        ],
        "has_more": True,
        "partial": False,
        "correction": None,
    }
    assert search(q="honey", offset=1)["items"] == search(q="honey", since="2021-01-01")["items"]
    assert search(q="hnoey")["correction"] == "honey"
    assert not ada.member.searches.exists()


def test_a_site_or_a_time_is_forgotten(ada):
    read(ada, "Honey A", url="https://bees.example/")
    read(ada, "Honey B", at=OLD)
    read(ada, "Honey C")

    assert ada.api.delete("/api/v1/history/site?site=bees.example").json() == {"pages": 1}
    ada.api.delete("/api/v1/history/time?end=2020-05-01T12:00:01")
    assert titles(ada, "honey") == ["Honey C"]

    ada.api.delete("/api/v1/history/time?everything=true")
    assert titles(ada, "honey") == []


def test_expiry_is_set_and_shown_everywhere(ada):
    read(ada, "Honey", at=OLD)
    assert ada.api.get("/api/v1/history/expiry").json() == {"days": None}

    ada.api.put("/api/v1/history/expiry", {"days": 12}, "application/json")

    assert ada.api.get("/api/v1/history/expiry").json() == {"days": 12}
    assert '<option value="12" selected>' in ada.client.get("/history/forget/").text
    assert titles(ada, "honey") == []


def test_the_export_comes_in_both_kinds(ada):
    read(ada, "Honey")

    assert json.loads(b"".join(ada.api.get("/api/v1/export")))["pages"][0]["title"] == "Honey"
    assert b">Honey</A>" in b"".join(ada.api.get("/api/v1/export?kind=bookmarks"))


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "history/search?q=a%00", None),
        ("GET", f"history/search?q=a&offset={10**30}", None),
        ("GET", "history/search?q=a&since=0001-01-01T00:00:00%2B05:00", None),
        ("GET", "export?kind=csv", None),
        ("DELETE", "history/site?site=", None),
        ("DELETE", "history/time", None),
        ("DELETE", "history/time?start=2020-01-01&everything=true", None),
        ("DELETE", "history/time?start=2021-01-01&end=2020-01-01", None),
        ("PUT", "history/expiry", {"days": 0}),
        ("PUT", "history/expiry", {"days": 10**30}),
        ("POST", "visits/check", {"url": "https://example.org/?password=x"}),
    ],
)
def test_bad_input_is_refused_and_forgets_nothing(ada, method, path, body):
    read(ada, "Honey", at=OLD)

    response = ada.api.generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")

    assert response.status_code in {400, 422}
    assert response.json()["detail"]
    assert titles(ada, "honey") == ["Honey"]

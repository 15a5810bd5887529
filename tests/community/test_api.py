"""What a member can do on the pages, done through the API."""

from community.actions import credentials
from tests.support.html import text
from tests.support.jobs import run_jobs

BEES = "https://example.org/bees"
LAB = "/communities/lab"


def call(actor, method, path, body=None, *, status=None):
    send = getattr(actor.api, method)
    response = send(f"/api/v1{path}", *([] if body is None else [body, "application/json"]))
    assert response.status_code in ({status} if status else {200, 204}), response.content
    return response.json() if response.content else None


def test_searches_and_contributions_are_listed_and_taken_back(ada, ben):
    ada.finds("bees", BEES, "Bees")
    call(ada, "post", "/shares", {"url": f"{BEES}/2", "title": "Hives", "note": "Good"})
    listed = call(ada, "get", f"{LAB}/me/links")
    assert [(link["title"], link["note"], link["named"]) for link in listed] == [
        ("Hives", "Good", True),
        ("Bees", "", True),
    ]
    assert [find["by"] for find in call(ben, "get", LAB)["finds"]] == [["ada"], ["ada"]]

    [search] = call(ada, "get", "/searches")
    call(ada, "delete", f"/searches/{search['id']}")
    call(ada, "delete", f"{LAB}/me/links?url={BEES}/2")

    assert call(ben, "get", LAB)["finds"] == call(ada, "get", "/searches") == []


def test_sharing_private_lists_and_leaving(ada):
    call(ada, "patch", f"{LAB}/me", {"sharing": "anonymous"})
    call(ada, "put", "/me/private", {"private_words": ["Flu"], "private_sites": ["www.a.example"]})
    call(ada, "put", "/me/private", {"private_words": [], "private_sites": ["no site"]}, status=400)

    assert call(ada, "get", "/me") == {
        "notices": [],
        "name": "ada",
        "communities": [{"slug": "lab", "name": "The Lab", "sharing": "anonymous"}],
        "private_words": ["flu"],
        "private_sites": ["a.example"],
    }
    call(ada, "delete", f"{LAB}/me?links=remove")
    assert call(ada, "get", "/me")["communities"] == []


def test_a_question_is_asked_answered_and_shared(ada, ben, cy):
    question = call(ben, "post", f"{LAB}/questions", {"to": "ADA", "text": "Varroa?"})
    call(ada, "post", f"/questions/{question['id']}/answer", {"url": BEES, "note": "This"})
    call(ben, "post", f"/questions/{question['id']}/share", {})

    [answered] = call(ben, "get", "/questions")
    assert (answered["asker"], answered["to"], answered["url"]) == ("ben", "ada", BEES)
    [hit] = cy.search("varroa")["community"]
    call(cy, "post", "/verdicts", {"token": hit["token"], "useful": False})
    assert cy.member.searches.get().recommendations.get().is_useful is False


def test_a_moderator_pins_removes_and_invites(ada, ben, client):
    call(ada, "post", f"{LAB}/pins", {"url": BEES, "words": "bees"})
    [pin] = call(ben, "get", LAB)["pins"]
    call(ada, "delete", f"{LAB}/pins/{pin['id']}")
    ada.finds("bees", BEES)
    call(ada, "put", f"{LAB}/removals", {"url": BEES, "removed": True})

    assert ben.search("bees")["community"] == []
    assert "Join The Lab" in text(client.get(call(ada, "post", f"{LAB}/invitations", {})["link"]))


def test_subjects_show_in_the_directory_once_confirmed(ada, ben):
    call(ada, "post", f"{LAB}/me/subjects", {"word": "bees", "confirmed": True})
    run_jobs()

    assert call(ada, "get", f"{LAB}/me/subjects")["confirmed"] == ["bees"]
    assert [(one["name"], one["subjects"]) for one in call(ben, "get", f"{LAB}/people")] == [
        ("ada", ["bees"]),
        ("ben", []),
    ]


def test_an_invitation_is_listed_and_withdrawn(ada, client):
    made = call(ada, "post", f"{LAB}/invitations", {})
    assert call(ada, "get", f"{LAB}/invitations") == [made]

    call(ada, "delete", f"{LAB}/invitations/{made['id']}")

    assert client.get(made["link"]).status_code == 404


def test_a_shared_link_comes_with_its_note(ada, ben):
    call(ada, "post", "/shares", {"url": BEES, "title": "Bees", "note": "Start at part two"})

    assert [hit["note"] for hit in ben.search("bees")["community"]] == ["Start at part two"]


def test_all_searches_are_forgotten_at_once(ada):
    ada.search("bees")
    ada.search("wasps")

    call(ada, "post", "/searches/forget-all")

    assert call(ada, "get", "/searches") == []


def test_a_program_can_read_what_its_member_must_be_told(ada):
    credentials.grant_reset_link(ada.member)

    [notice] = call(ada, "get", "/me")["notices"]

    assert "password-reset link" in notice["text"]


def test_site_rules_and_bangs(ada):
    call(ada, "put", "/site-rules", {"site": "WWW.spam.example", "effect": "block"})
    call(ada, "put", "/bangs", {"name": "x", "template": "https://x.example/?%s"})

    assert call(ada, "get", "/site-rules") == [{"site": "spam.example", "effect": "block"}]
    assert ada.client.get("/search?q=!x+y").url == "https://x.example/?y"
    call(ada, "delete", f"/bangs/{call(ada, 'get', '/bangs')[0]['id']}")
    assert call(ada, "get", "/bangs") == []


def test_the_reference_page_describes_every_call(client, db):
    page = text(client.get("/api/v1/docs"))

    for path, operations in client.get("/api/v1/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            assert f"{method.upper()} {path} {operation['description'].split()[0]}" in page
    assert "{url: string, title?: string | null, html?: string | null" in page

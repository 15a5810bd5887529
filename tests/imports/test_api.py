from django.core.files.uploadedfile import SimpleUploadedFile

from tests.imports.support import case, urls_of
from tests.support.jobs import run_jobs


def post(actor, content):
    return actor.api.post("/api/v1/imports", {"file": SimpleUploadedFile("mine", content)})


def test_a_script_can_import_follow_and_undo(ada):
    address = f"/api/v1/imports/{post(ada, case('pocket.csv')).json()['id']}"
    run_jobs()

    (listed,) = ada.api.get("/api/v1/imports").json()
    assert (listed["state"], listed["imported"], listed["reads_pages"]) == ("done", 4, False)
    assert ada.api.get(f"{address}/skipped").json() == [
        {"place": "line 7", "reason": "It has no address.", "label": "No address"}
    ]
    ada.api.patch(address, {"reads_pages": True}, "application/json")
    assert ada.member.imports.get().reads_pages
    assert ada.api.delete(address).status_code == 204
    run_jobs()
    assert urls_of(ada) == set()


def test_an_unknown_file_is_refused_with_its_cause(ada):
    response = post(ada, b"Dear diary")

    assert response.status_code == 400
    assert "not a history or bookmarks file" in response.text

import io
import json
from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import CASCADE

from community.actions.credentials import create_token
from community.models import Member, Question
from pages.index.models import Entry, Shelf
from profiles.export.downloads import CHUNK_LENGTH
from profiles.export.inventory import LEFT_OUT, SECTIONS
from profiles.history.signals import forgetting_pages
from profiles.models import Page
from tests.finding.support import bookmark, read, titles
from tests.imports.support import bring
from tests.support.cast import PASSWORD
from tests.support.database import is_stored
from tests.support.jobs import run_jobs


def download(actor, path):
    response = actor.client.get(path)
    assert response["Content-Disposition"].startswith("attachment")
    return b"".join(response).decode()


def live_a_little(actor, colleague, word):
    """Leaves `word` in every kind of private row."""
    actor.finds(f"{word} query", f"https://{word}.invalid/opened", f"{word} opened")
    read(actor, f"{word} opened", f"{word} text", url=f"https://{word}.invalid/opened")
    bookmark(actor, f"{word} saved", folder=word, tags=[word], note=word)
    actor.client.post("/history/expiry/?days=365")
    actor.member.notices.create(text=word)
    Question.objects.create(asker=actor.membership, colleague=colleague.membership, text=word)
    return create_token(actor.member, word)


def hanging_off(model, found):
    for relation in model._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            other = relation.related_model
            is_owned = relation.on_delete is CASCADE or model is Member
            if is_owned and not other._meta.auto_created and other._meta.label not in found:
                found.add(other._meta.label)
                hanging_off(other, found)
    return found


def test_every_model_that_hangs_off_a_member_is_exported_or_knowingly_left_out():
    exported = {section.model for section in SECTIONS.values()}

    assert hanging_off(Member, set()) - exported - set(LEFT_OUT) == set()
    assert all(map(apps.get_model, LEFT_OUT))


def test_the_export_holds_the_members_data_but_no_secret_and_nobody_elses(ada, ben, cy):
    token = live_a_little(ada, ben, "zymurgy")
    live_a_little(ben, cy, "quokka")

    text = download(ada, "/account/kith.json")

    data = json.loads(text)
    [search], [opened], [content] = data["searches"], data["opens"], data["texts"]
    assert (data["account"]["username"], search["text"]) == ("ada", "zymurgy query")
    assert (opened["search"], opened["url"]) == (search["id"], "https://zymurgy.invalid/opened")
    assert content == {"page": data["pages"][0]["id"], "text": "zymurgy text"}
    assert data["bookmarks"][0]["tags"] == ["zymurgy"]
    assert (data["questions_asked"][0]["to"], data["expiry"]) == ("ben", [{"days": 365}])
    for hidden in ["quokka", token, ada.member.api_tokens.get().digest, ada.member.password]:
        assert hidden not in text


def test_a_large_export_comes_in_pieces_and_is_complete(ada):
    for number in range(60):
        read(ada, f"Page {number}", "x" * 20_000)

    pieces = list(ada.client.get("/account/kith.json"))

    assert max(map(len, pieces)) < 2 * CHUNK_LENGTH
    assert len(json.loads(b"".join(pieces))["texts"]) == 60


def test_the_command_prints_the_same_and_tells_the_member(ada):
    read(ada, "Crème")
    out = io.StringIO()

    call_command("export", "--member", "ADA", stdout=out)

    assert json.loads(out.getvalue())["pages"][0]["title"] == "Crème"
    assert "administrator exported" in ada.client.get("/history/").text
    with pytest.raises(CommandError, match="no member called"):
        call_command("export", "--member", "nobody")


def test_bookmarks_keep_their_folders_tags_notes_and_dates(ada, ben):
    at = datetime(2020, 1, 1, tzinfo=UTC)
    shop = {"url": "https://example.org/?a&copy=1", "folder": "Bees / <Shops>", "at": at}
    bookmark(ada, "Tom & <Jerry>", **shop)
    bookmark(ada, "Tom & <Jerry>", **shop, tags=['a"b', "c"], note="<i>Cheap</i>")
    bookmark(ada, "Loose")
    bookmark(ada, "Hives", folder="Bees")
    read(ada, "Only read")
    read(ben, "Ben's")

    text = download(ada, "/account/kith-bookmarks.html")

    soup = BeautifulSoup(text.replace("<p>", "").replace("<DT>", ""), "html.parser")
    paths = {
        link.text: [
            parent.find_previous_sibling("h3").text for parent in link.find_parents("dl")[:-1]
        ]
        for link in soup("a")
    }
    assert len(soup("a")) == 4
    assert paths == {
        "Loose": [],
        "Hives": ["Bees"],
        "Tom & <Jerry>": ["<Shops>", "Bees"],
        "Only read": ["Kith history"],
    }
    assert soup("a")[2].attrs == {"href": shop["url"], "add_date": "1577836800", "tags": 'a"b,c'}
    assert soup.dd.text.strip() == "<i>Cheap</i>"


def test_exported_bookmarks_can_be_imported_again(ada, ben, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    at = datetime(2020, 1, 1, tzinfo=UTC)
    bookmark(ada, "Crème & <co>", at=at, folder="A / B", tags=["x", "y z"], note="Good & cheap")
    bookmark(ada, "東京", folder="A")

    bring(ben, download(ada, "/account/kith-bookmarks.html"))

    columns = ["url", "title", *(f"bookmarks__{n}" for n in ["folder", "tags", "note", "added_at"])]
    hers, his = (actor.member.pages.order_by("url").values(*columns) for actor in [ada, ben])
    assert list(his) == list(hers)
    assert titles(ben, "cheap") == ["Crème & <co>"]


def test_deleting_an_account_leaves_no_row_or_term(ada, ben):
    Member.objects.filter(pk=ben.pk).update(username="zymurgist")
    live_a_little(ben, ada, "zymurgy")
    LogEntry.objects.log_actions(ada.pk, [ben.member], CHANGE)
    read(ada, "Still here", "Captured, so that there is nothing to fetch.")
    run_jobs()
    assert is_stored("zymurg")

    response = ben.client.post("/account/delete/", {"password": PASSWORD}, follow=True)

    assert "Your account is deleted" in response.text
    assert is_stored("zymurg") == []
    assert (Shelf.objects.count(), Entry.objects.count()) == (1, 1)
    assert titles(ada, "still") == ["Still here"]
    run_jobs()


def test_the_index_empties_however_a_member_is_deleted(ada):
    read(ada, "Bees")

    Member.objects.all().delete()

    assert not Entry.objects.exists()


def test_deleting_takes_the_password_and_few_guesses(ada):
    replies = [ada.client.post("/account/delete/", {"password": "wrong"}) for _ in range(11)]

    assert "not your password" in replies[0].text
    assert 429 in [reply.status_code for reply in replies]
    assert ada.member


def test_a_member_with_no_password_confirms_with_their_name(ada):
    Member.objects.update(password="!")

    assert "not your name" in ada.client.post("/account/delete/", {"password": "ben"}).text
    ada.client.post("/account/delete/", {"password": "ada"})

    assert not Member.objects.exists()


def test_an_old_password_is_not_asked_for_once_passwords_are_off(ada, settings):
    settings.PASSWORDS = False

    ada.client.post("/account/delete/", {"password": "Ada"})

    assert not Member.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("by_administrator", [True, False])
def test_a_long_history_is_deleted_in_many_transactions(
    ada, admin_client, monkeypatch, by_administrator
):
    for number in range(5):
        read(ada, f"Page {number}")
    monkeypatch.setattr("profiles.finding.forgetting.FORGET_BATCH", 2)
    left_at_commits = []

    def note(**_):
        transaction.on_commit(lambda: left_at_commits.append(Page.objects.count()))

    forgetting_pages.connect(note)  # Weakly, so until this test ends
    if by_administrator:
        admin_client.post(f"/admin/community/member/{ada.pk}/delete/", {"post": "yes"})
    else:
        ada.client.post("/account/delete/", {"password": PASSWORD})

    assert left_at_commits == [3, 1, 0]
    assert not Member.objects.filter(username="ada").exists()


@pytest.mark.parametrize("path", ["site/?site=zymurgy.example", "time/?period=all"])
def test_what_an_import_left_out_is_forgotten_too(ada, settings, tmp_path, path):
    settings.DATA_DIR = tmp_path
    bring(ada, "https://example.org/\nftp://zymurgy.example/recipes\n")
    assert is_stored("zymurgy")

    ada.client.post(f"/history/forget/{path}")

    assert is_stored("zymurgy") == []


def test_the_last_administrator_stays(ada, ben, cy):
    Member.objects.update(is_superuser=True)
    Member.objects.filter(pk=cy.pk).update(is_active=False)
    read(ada, "Bees")

    ben.client.post("/account/delete/", {"password": PASSWORD})
    refusal = ada.client.post("/account/delete/", {"password": PASSWORD})

    assert "last administrator" in refusal.text
    assert (ada.member.is_superuser, titles(ada, "bees")) == (True, ["Bees"])
    assert {member.username for member in Member.objects.all()} == {"ada", "cy"}

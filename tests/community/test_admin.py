import re

import pytest
from django.test import Client

from community.models import Community, Invitation, Member
from tests.support.database import is_stored
from tests.support.html import text

MEMBERS = "/admin/community/member/"


@pytest.fixture
def found(ada):
    ada.finds("quokka", "https://example.org/quokka", "Quokka diets")


def act(admin_client, action, actor):
    return admin_client.post(MEMBERS, {"action": action, "_selected_action": actor.pk}, follow=True)


def test_a_member_added_in_admin_gets_a_link_to_set_a_password(admin_client):
    response = admin_client.post(
        f"{MEMBERS}add/", {"username": "eve", "is_active": "on"}, follow=True
    )

    link = re.search(r"http://\S+/accounts/password/reset/\S+/", text(response))[0]
    assert "Set password" in text(Client().get(link, follow=True))
    assert not Member.objects.get(username="eve").has_usable_password()


def test_a_member_is_told_of_a_reset_link_made_in_admin(admin_client, ada):
    assert "/accounts/password/reset/" in text(act(admin_client, "make_reset_link", ada))
    assert "An administrator made a password-reset link" in text(ada.client.get("/"))


@pytest.mark.usefixtures("found")
def test_a_deactivated_member_is_locked_out_and_no_longer_named(admin_client, ada, ben):
    client, api = ada.client, ada.api

    act(admin_client, "deactivate", ada)

    assert client.get("/").status_code == 302
    assert api.get("/api/v1/status").status_code == 401
    reply = ben.search("quokka")
    assert [hit["by"] for hit in reply["community"]] == [[]]
    assert reply["people"] == []
    assert not re.search(
        r"\bada\b", text(ben.client.get("/c/lab/")) + text(ben.client.get("/c/lab/people/"))
    )


def test_the_administrator_cannot_lock_themselves_out(admin_client, admin_user):
    act(admin_client, "deactivate", admin_user)
    admin_client.post(f"{MEMBERS}{admin_user.pk}/change/", {"username": "admin"})
    admin_client.post(f"{MEMBERS}{admin_user.pk}/delete/", {"post": "yes"})

    assert admin_client.get("/admin/").status_code == 200


def test_admin_appoints_a_moderator_and_leaves_their_sharing_alone(admin_client, ben):
    path = f"/admin/community/membership/{ben.membership.pk}/change/"

    admin_client.post(path, {"is_moderator": "on", "sharing": "none"})

    assert ben.client.get("/c/lab/invitations/").status_code == 200
    assert ben.membership.sharing == "named"


def test_an_invitation_made_in_admin_comes_with_its_link_and_advice(admin_client, lab):
    form = {"community": lab.pk, "expires_at_0": "2099-01-01", "expires_at_1": "00:00"}

    page = text(admin_client.post("/admin/community/invitation/add/", form, follow=True))

    assert Invitation.objects.get().link in page
    assert "To let colleagues in" in page


@pytest.mark.usefixtures("found")
def test_deleting_a_member_shows_counts_and_leaves_nothing(admin_client, ada):
    path = f"{MEMBERS}{ada.pk}/delete/"
    confirmation = text(admin_client.get(path))

    admin_client.post(path, {"post": "yes"})

    assert "Pages: 1" in confirmation
    assert "quokka" not in confirmation.lower()
    assert not is_stored("quokka")


@pytest.mark.usefixtures("found")
def test_deleting_a_community_keeps_its_members_own_history(admin_client, ada, lab):
    admin_client.post(f"/admin/community/community/{lab.pk}/delete/", {"post": "yes"})

    assert not Community.objects.exists()
    assert [hit["title"] for hit in ada.search("quokka")["mine"]] == ["Quokka diets"]

import re

import pytest
from django.test import Client

from community.actions import joining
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


def test_the_administrator_cannot_have_a_members_questions_mailed_elsewhere(admin_client, ada):
    form = {"username": "ada", "is_active": "on", "email": "admin@example.org"}

    assert admin_client.post(f"{MEMBERS}{ada.pk}/change/", form).status_code == 302
    assert ada.member.email == ""


def test_someone_added_to_a_second_community_is_told_and_stays_in_the_first(admin_client, lab, oz):
    form = {"member": oz.pk, "community": lab.pk, "is_moderator": "on"}

    admin_client.post("/admin/community/membership/add/", form)

    page = text(oz.client.get("/"))
    assert "counts with your name in Elsewhere" in page
    assert "An administrator added you to The Lab" in page
    assert oz.client.get("/c/lab/moderation/").status_code == 200


def test_a_removed_member_cannot_come_back_by_the_link_they_joined_by(admin_client, lab, ben):
    for_everyone, for_one = joining.invite(lab), joining.invite(lab, once=True)
    path = f"/admin/community/membership/{ben.membership.pk}/delete/"

    assert "are withdrawn" in text(admin_client.post(path, {"post": "yes"}, follow=True))

    assert ben.client.post(for_everyone.link, {"sharing": "none"}).status_code == 404
    assert Client().get(for_one.link).status_code == 200

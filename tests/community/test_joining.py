from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from community.actions import credentials, joining
from community.models import Community, Member
from tests.support.cast import PASSWORD, Actor
from tests.support.html import soup, text

pytestmark = pytest.mark.django_db


def newcomer(name, **more):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more}


def sign_in(client, name, password=PASSWORD, path="/accounts/login/"):
    return client.post(path, {"login": name, "password": password})


def test_the_setup_link_creates_the_administrator_once(client):
    link = joining.setup_link()

    client.post(link, newcomer("ada", community="Bee Lab", sharing="named"))
    again = Client().post(link, newcomer("eve", community="Mine", sharing="named"))

    assert client.get("/admin/").status_code == 200
    assert Member.objects.get().membership.is_moderator
    assert Community.objects.get().slug == "bee-lab"
    assert again.status_code == 404


def test_a_made_up_setup_link_creates_nobody(client):
    response = client.post("/setup/guess/", newcomer("eve", community="Mine", sharing="named"))

    assert response.status_code == 404
    assert not Member.objects.exists()


def test_there_is_no_way_in_but_an_invitation(client):
    assert client.get("/accounts/signup/").status_code == 404


def test_a_newcomer_must_choose_how_to_share_and_is_told_who_can_read_the_database(ada, client):
    page = soup(ada.client.post("/c/lab/invitations/", follow=True))
    link = page.select_one("[aria-label='Invitation link']")["value"]

    assert "To let colleagues in" in page.text
    assert "Whoever runs this server can read its database" in text(client.get(link))
    assert not soup(client.get(link)).select("[name=sharing][checked]")
    assert client.post(link, newcomer("ben")).status_code == 200
    assert client.post(link, newcomer("ben", sharing="anonymous")).url == "/welcome/"
    assert "counts without your name in The Lab" in text(client.get("/"))


def test_a_public_invitation_needs_no_advice(ada, settings):
    settings.BASE_URL = "https://kith.example.org"

    assert "let colleagues in" not in text(ada.client.post("/c/lab/invitations/", follow=True))


def test_a_name_is_taken_in_every_letter_case(ada, lab, client):
    response = client.post(joining.invite(lab).link, newcomer("ADA", sharing="named"))

    assert "already" in text(response)
    assert Member.objects.count() == 1


def test_invitations_stop_when_used_expired_or_withdrawn(ada, lab):
    single, expired, withdrawn = (
        joining.invite(lab, once=True),
        joining.invite(lab),
        joining.invite(lab),
    )
    Client().post(single.link, newcomer("ben", sharing="named"))
    expired.expires_at = timezone.now() - timedelta(seconds=1)
    expired.save()
    ada.client.post(f"/c/lab/invitations/{withdrawn.pk}/withdraw/")

    for invitation in [single, expired, withdrawn]:
        response = Client().post(invitation.link, newcomer("eve", sharing="named"))
        assert "no longer works" in text(response)
    assert sorted(Member.objects.values_list("username", flat=True)) == ["ada", "ben"]


def test_a_member_of_two_communities_switches_between_them(ada, lab, oz):
    ada.finds("bees", "https://example.org/bees", "Bees")
    oz.client.post(joining.invite(lab).link, {"sharing": "none"})

    assert "You share nothing in The Lab" in text(oz.client.get("/"))
    assert oz.search("bees")["community"]

    oz.client.post("/c/elsewhere/switch/")

    assert "with your name in Elsewhere" in text(oz.client.get("/"))
    assert not oz.search("bees")["community"]
    assert oz.search("bees", community="lab")["community"]


def test_a_search_made_while_signed_out_continues_after_signing_in(ada, client):
    form = soup(client.get("/search?q=a%26b", follow=True))
    onward = form.select_one("[name=next]")["value"]

    response = client.post(
        "/accounts/login/", {"login": "Ada", "password": PASSWORD, "next": onward}
    )

    assert response.url == "/search?q=a%26b"
    assert client.session.get_expiry_age() > 28 * 24 * 3600


def test_guessing_passwords_is_throttled_in_admin_too(ada, client):
    for _ in range(5):
        assert "do not match" in text(sign_in(client, "ada", "wrong"))

    assert "Too many failed attempts" in text(sign_in(client, "ada"))
    assert client.get("/admin/login/").url.startswith("/accounts/login/")


def test_a_changed_password_signs_out_other_browsers(ada, client):
    other = ada.client
    sign_in(client, "ada")
    new = {"oldpassword": PASSWORD, "password1": "a new long one", "password2": "a new long one"}

    assert "password is changed" in text(client.post("/accounts/password/", new, follow=True))
    assert other.get("/").status_code == 302
    client.post("/accounts/logout/")
    assert client.get("/").status_code == 302
    assert sign_in(client, "ada", "a new long one").url == "/"


def test_a_reset_link_works_once_and_the_member_is_told(ada, client):
    link = credentials.grant_reset_link(ada.member)

    form_url = client.get(link).url
    done = client.post(form_url, {"password1": "a new long one", "password2": "a new long one"})

    assert "Your password is set" in text(client.get(done.url))
    assert "has been used" in text(Client().get(link, follow=True))
    sign_in(client, "ada", "a new long one")
    assert "An administrator made a password-reset link" in text(client.get("/"))
    client.post(f"/notices/{ada.member.notices.get().pk}/dismiss/")
    assert "An administrator" not in text(client.get("/"))


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(ada):
    page = soup(ada.client.post("/settings/tokens/", {"name": "laptop"}))
    token = page.select_one("[aria-label='New token']")["value"]
    api = Client(headers={"Authorization": f"Bearer {token}"})
    stored = ada.member.api_tokens.get()

    assert api.get("/api/v1/me").json()["name"] == "ada"
    assert token not in repr(vars(stored)) + ada.client.get("/settings/tokens/").text
    ada.client.post(f"/settings/tokens/{stored.pk}/revoke/")
    assert api.get("/api/v1/me").status_code == 401


def test_a_member_in_no_community_can_still_search():
    loner = Actor(Member.objects.create_user("loner"))
    loner.finds("bees", "https://example.org/bees", "Bees")

    assert "You are in no community" in text(loner.client.get("/search?q=bees"))
    assert [hit["title"] for hit in loner.search("bees")["mine"]] == ["Bees"]


def test_signing_in_after_pressing_an_old_result_leads_to_the_start_page(client, ada):
    sign_in_page = client.get("/open?t=ticket").url

    assert sign_in(client, "ada", path=sign_in_page).url == "/"

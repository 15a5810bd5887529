"""Against an OpenID provider on loopback."""

import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.test import Client

from community.actions import joining
from community.models import Member
from tests.support.cast import PASSWORD
from tests.support.html import soup, text
from tests.support.web import Reply, json_reply


@pytest.fixture
def provider(site, settings, db):
    def tokens(request):
        form = dict(parse_qsl(request.body.decode()))
        if (form["client_secret"], form["code"]) != ("hush", "granted") or not form[
            "code_verifier"
        ]:
            return json_reply({"error": "invalid_grant"}, 400)
        claims = {"iss": site.url, "aud": "kith", "exp": time.time() + 60, **site.person}
        return json_reply({"access_token": "a", "id_token": jwt.encode(claims, "k" * 32)})

    configuration = {
        "issuer": site.url,
        "authorization_endpoint": f"{site.url}/authorize",
        "token_endpoint": site.add("/token", tokens),
        "userinfo_endpoint": site.add("/userinfo", lambda _: json_reply(site.person)),
        "jwks_uri": site.add("/keys", json_reply({"keys": []})),
    }
    site.add("/.well-known/openid-configuration", json_reply(configuration))
    site.person = {"sub": "7", "preferred_username": "eve", "email": "eve@example.org"}
    app = {
        "provider_id": "sso",
        "client_id": "kith",
        "secret": "hush",
        "settings": {"server_url": site.url, "oauth_pkce_enabled": True},
    }
    settings.OIDC_ISSUER = site.url
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}
    return site


def through_provider(client, page, **reply):
    link = soup(client.get(page, follow=True)).select_one("a[href*='/oidc/']")["href"]
    asked = dict(parse_qsl(urlsplit(client.get(link).url).query))
    reply = {"code": "granted", "state": asked["state"], **reply}
    return client.get(asked["redirect_uri"], reply, follow=True)


def test_a_newcomer_joins_only_the_named_communities_and_shares_nothing_yet(
    provider, lab, oz, client, settings
):
    settings.OIDC_COMMUNITIES = ["lab"]

    response = through_provider(client, "/search?q=bees")

    [membership] = Member.objects.get(username="eve").all_memberships
    assert (membership.community, membership.sharing) == (lab, "")
    assert response.redirect_chain[-1][0] == "/search?q=bees"
    assert "no password here" in text(client.get("/accounts/password/", follow=True))

    client.post("/c/lab/leave/", {"links": "remove"})
    assert "You are in no community" in text(through_provider(Client(), "/"))


def test_the_same_name_and_address_never_take_over_an_account(provider, ada, client):
    Member.objects.update(email="ada@example.org")
    provider.person = {
        "sub": "7",
        "preferred_username": "Ada",
        "email": "ada@example.org",
        "email_verified": True,
    }

    member = through_provider(client, "/").wsgi_request.user

    assert member.is_authenticated
    assert member.pk != ada.pk
    assert member.username.lower() != "ada"


def test_a_member_connects_their_own_account_and_then_needs_no_password(provider, ada, settings):
    through_provider(ada.client, "/settings/")
    settings.PASSWORDS = False
    client = Client()

    client.post("/accounts/login/", {"login": "ada", "password": PASSWORD})
    assert not soup(client.get("/", follow=True)).select("[type=password]")
    assert client.get("/").status_code == 302

    assert through_provider(client, "/").wsgi_request.user.pk == ada.pk


def test_with_passwords_off_the_first_administrator_signs_in_and_then_sets_up(
    provider, client, settings
):
    settings.PASSWORDS = False
    link = joining.setup_link()

    assert "Set up Kith" in text(through_provider(client, link))
    client.post(link, {"community": "Lab", "sharing": "named"})

    assert client.get("/admin/").status_code == 200


@pytest.mark.parametrize("reply", [{"state": "forged"}, {"code": "stolen"}, {"error": "denied"}])
def test_a_bad_reply_signs_nobody_in(provider, client, reply):
    assert "did not work" in text(through_provider(client, "/", **reply))
    assert not Member.objects.exists()


def test_a_provider_that_is_down_gets_a_clear_page(provider, client):
    provider.add("/.well-known/openid-configuration", Reply(status=503))

    assert "did not work" in text(client.get("/accounts/oidc/sso/login/"))

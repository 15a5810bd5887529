import threading

import pytest
from django.core.management import CommandError, call_command

from community.models.sites import Site
from tests.experts.support import index, page, publish
from tests.support.html import text
from tests.support.jobs import run_jobs
from tests.support.server import wait_for_jobs, wait_until
from tests.support.web import Reply

SITES = "/c/lab/sites/"
TOKEN = "s3cr3t-wombat-token"
SIGN_IN_FORM = Reply('<title>Log in to the wiki</title><p>Welcome!<input type="password">')


def added(moderator, **fields):
    moderator.client.post(SITES, fields)
    run_jobs()
    return text(moderator.client.get(SITES))


@pytest.mark.parametrize(
    ("path", "reply", "advice"),
    [
        ("/", Reply(status=401), "Give Kith a read-only token"),
        ("/", Reply(status=302, headers={"Location": "/login"}), "Give Kith a read-only token"),
        ("/", SIGN_IN_FORM, "Give Kith a read-only token"),
        ("/robots.txt", Reply("User-agent: *\nDisallow: /"), "“User-agent: Kith”"),
        ("/", Reply(status=404), "Check the address"),
        ("/", Reply(status=503), "try again within the hour"),
        ("/", Reply("<title>App</title><script>start()</script>"), "runs no JavaScript"),
    ],
    ids=["401", "redirect", "form", "robots", "404", "503", "script"],
)
def test_a_moderator_is_told_why_a_site_cannot_be_read(ada, site, path, reply, advice):
    site.add(path, reply)

    shown = added(ada, url=site.url)

    assert "Kith could not read this site" in shown
    assert advice in shown


def test_a_site_on_a_private_network_is_not_touched(ada, site, settings):
    settings.FETCH_NETWORKS = []

    assert "KITH_FETCH_NETWORKS" in added(ada, url=site.url)
    assert site.requests == []


@pytest.mark.parametrize(
    ("secret", "header", "value"),
    [
        (TOKEN, "Authorization", f"Bearer {TOKEN}"),
        (f"Basic {TOKEN}", "Authorization", f"Basic {TOKEN}"),
        (f"Cookie: id={TOKEN}", "Cookie", f"id={TOKEN}"),
    ],
)
def test_a_token_opens_a_walled_site_and_is_never_shown(lab, ada, site, secret, header, value):
    site.add("/", lambda ask: page("In") if ask.headers.get(header) == value else Reply(status=401))
    change = f"{SITES}{index(lab, site.url).pk}/"

    refused = ada.client.post(change, {"secret": secret, "max_pages": 0})
    ada.client.post(change, {"secret": secret})
    ada.client.post(change, {"name": "Our wiki"})
    run_jobs()

    pages = [refused, ada.client.get(change), ada.client.get(SITES)]
    assert "Our wiki" in text(pages[2])
    assert "1 page on 1 topic" in text(pages[2])
    assert not any(TOKEN in shown.text for shown in pages)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"url": "ftp://127.0.0.1/"}, "must start with http"),
        ({"url": "http://[oops"}, "malformed"),
        ({"url": "http://127.0.0.1/" + "a" * 1000}, "longer than 1,000"),
        ({"url": "http://me:pw@127.0.0.1/"}, "holds a password"),
        ({"url": "http://127.0.0.1/login"}, "sign-in pages"),
        ({"max_pages": 10**9}, "50000"),
        ({"secret": "X-Key: a\r\nX-Other: b"}, "one line"),
        ({"secret": "Host: elsewhere"}, "does not carry credentials"),
        ({"secret": "me:pw"}, "cannot tell whether"),
    ],
)
def test_bad_input_is_explained_and_adds_nothing(ada, fields, message):
    response = ada.client.post(SITES, {"url": "http://127.0.0.1/", **fields})

    assert message in text(response)
    assert not Site.objects.exists()


def test_a_moderator_cannot_reach_another_communitys_site(ada, oz, site):
    theirs = index(oz.membership.community, site.url)

    assert ada.client.post(f"{SITES}{theirs.pk}/remove/").status_code == 404


def test_the_command_names_what_is_wrong(lab):
    with pytest.raises(CommandError, match="no community called 'nope'"):
        call_command("add_site", "http://127.0.0.1/", community="nope")
    with pytest.raises(CommandError, match="from 1 to 50,000"):
        call_command("add_site", "http://127.0.0.1/", community="lab", max_pages=0)
    assert not Site.objects.exists()


def test_reading_shows_live_and_carries_on_after_a_crash(server, site, browser):
    publish(site)
    held, reply = threading.Event(), site.routes["/sails/4"]
    site.add("/sails/4", lambda _: held.wait(60) and reply)
    server.run("adduser", "ada", "--admin", "--community", "lab", "--sharing", "named")
    server.run("add-site", site.url, "--community", "lab")
    server.start()
    tab = server.sign_in(browser, "ada")
    wait_until(lambda: "/sails/4" in site.paths)
    tab.goto(SITES)
    assert "13 pages indexed, 12 to look at" in tab.inner_text("[data-live=sites]")

    server.kill()
    server.start()
    wait_until(lambda: site.paths.count("/sails/4") == 2)
    held.set()
    wait_for_jobs(server.api("ada"))

    tab.get_by_text("25 pages on 3 topics").wait_for()
    assert site.paths.count("/bees/0") == 1
    site.add("/bees/0", Reply(status=410))
    tab.get_by_role("button", name="Read again").click()
    tab.get_by_text("24 pages on 3 topics").wait_for()

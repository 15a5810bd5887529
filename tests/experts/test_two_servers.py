"""Two installations, paired as their administrators would do it."""

import json

from tests.experts.support import SUBJECTS, prose, publish
from tests.support.engines import SearXNG
from tests.support.server import Server, wait_for_jobs

# What a scout does in the worker, run as a command of that installation.
SCOUT = """
import json
from community import peers, rendezvous
from community.models import Membership
from tests.experts.support import probe_for
me, probe = Membership.objects.get(), probe_for("bees")
rendezvous.trade(me, probe, [opened.link.hit for opened in me.opens.all()], limit=1)
visits = [peers.visit(me.community, probe, kind, limit=20) for kind in ["experts", "rendezvous"]]
print(json.dumps([[[offer.source, offer.hit.url] for offer in offers] for offers in visits]))
"""


def scout(server):
    return json.loads(server.run("shell", "-v0", "-c", SCOUT).stdout)


def form_an_interest(api, site):
    """From pages that are not on the site, with words of their own so that none is a copy."""
    texts = [f"{prose('bees', f'own {n}')} diary notebook margin" for n in range(6)]
    visits = [
        {"url": f"{site.url}/diary/{n}", "html": f"<title>Bees</title><article><p>{text}</p>"}
        for n, text in enumerate(texts)
    ]
    api.post("/visits", json=visits).raise_for_status()
    wait_for_jobs(api)
    [interest] = api.get("/interests").json()
    return interest["id"]


def finds_of(api, interest):
    api.post(f"/interests/{interest}/scout").raise_for_status()
    wait_for_jobs(api)
    return api.get("/feed").json()["items"]


def fill_in(tab, model, **fields):
    tab.goto(f"/admin/community/{model}/add/")
    tab.select_option("[name=community]", index=1)
    for name, value in fields.items():
        tab.check(f"[name={name}]") if value is True else tab.fill(f"[name={name}]", value)
    tab.click("[name=_save]")


def test_scouts_travel_to_a_paired_server(server, tmp_path, site, browser):
    publish(site)
    with Server(tmp_path / "far") as far, SearXNG() as engine:
        engine.load("bees", [(f"{site.url}/bees/0", "Bees", SUBJECTS["bees"])])
        far.env["KITH_ENGINES"] = engine.setting
        for each, name in [(far, "zed"), (server, "ada")]:
            each.run("adduser", name, "--admin", "--community", "lab", "--sharing", "named")
            each.start()
        zed = far.api("zed")
        [hit] = zed.get("/search", params={"q": "bees", "web": True}).json()["web"]
        zed.post("/opens", json={"token": hit["token"]}).raise_for_status()
        far.run("add-site", site.url, "--community", "lab")
        assert scout(far) == [[], []]
        wait_for_jobs(zed)

        there, here = far.sign_in(browser, "zed"), server.sign_in(browser, "ada")
        fill_in(there, "guest", name="Near", may_consult_sites=True, may_visit_rendezvous=True)
        token = there.inner_text("#token")
        fill_in(here, "peer", name="Far lab", url=far.url, token=token)
        here.get_by_text("Far lab passed the test").wait_for()

        from_experts, from_hosts = scout(server)
        assert sorted(from_experts) == [["Far lab", f"{site.url}/bees/{n}"] for n in range(8)]
        assert from_hosts == [["Far lab", f"{site.url}/bees/0"]]

        ada = server.api("ada")
        bees = form_an_interest(ada, site)
        assert finds_of(ada, bees) == []
        settings = here.context.new_page()
        settings.goto("/settings/scouts/")
        settings.get_by_role("button", name="Let these words leave the server").click()
        settings.get_by_role("button", name="Switch outside scouting off").wait_for()
        finds = finds_of(ada, bees)
        assert "From Far lab" in {find["how"] for find in finds}
        assert all(find["url"].startswith(f"{site.url}/bees/") for find in finds)

        far.kill()
        assert scout(server) == [[], []]
        here.reload()
        assert "It could not be reached" in here.inner_text("#result_list")
        assert token not in far.output + server.output + here.content()

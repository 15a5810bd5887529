"""Two web servers and two workers, on one PostgreSQL and one Redis."""

import json
import random
import time

import pytest

from tests.hosting.sample import tables_of
from tests.interests.reading import page_on
from tests.support.browsing import Tab
from tests.support.server import Server, wait_for_jobs, wait_until
from tests.support.web import article

pytestmark = pytest.mark.scaled


def test_two_servers_and_two_workers_act_as_one(server, engine, site):
    fetched_at = []
    site.add("/page", lambda _: fetched_at.append(time.time()) or article("Ants", "They dig."))
    engine.load("ants", [(f"{site.url}/page", "All on ants")])
    server.env |= {"KITH_ENGINES": engine.setting, "KITH_FETCH_DELAY": "0.5"}
    server.enrol(ada="named", ben="named")
    server.start()
    server.add_worker()
    with server.twin() as twin:
        twin.start()
        wait_until(lambda: len(tables_of(server)["kith.worker"]) == 2)
        ada, ben = server.api("ada"), Tab(twin, "ben")

        # What happens on one server is news on the other, and its tokens are good there.
        with ben.socket() as socket:
            socket.send(json.dumps({"watch": "results", "key": ben.search("ants")}))
            assert json.loads(socket.recv(30))["html"] == ""
            assert json.loads(socket.recv(30))["ready"]
            [hit] = ada.get("/search", params={"q": "ants"}).json()["web"]
            ada.post(f"{twin.url}/api/v1/opens", json={"token": hit["token"]}).raise_for_status()
            assert "All on ants" in json.loads(socket.recv(30))["html"]
        assert ada.get("/search", params={"q": "ants"}).json()["community"]

        # Each page is fetched once, and the workers keep one delay between them.
        ada.post("/visits", json=[{"url": f"{site.url}/page?n={n}"} for n in range(11)])
        wait_until(lambda: len(fetched_at) == 12)
        wait_for_jobs(ada)
        assert len(fetched_at) == 12
        assert fetched_at[-1] - fetched_at[0] > 0.5 * 10

        kinds = [job["kind"] for job in tables_of(server)["kith.job"]]
        assert kinds.count("kith.tasks.prune") == 1


def test_a_rate_limit_holds_across_servers(server):
    server.env["KITH_RATE_LIMIT"] = "10"
    server.enrol(ada="named")
    server.start(worker=False)
    with server.twin() as twin:
        twin.start()
        apis = [server.api("ada"), twin.api("ada")]
        wait_until(lambda: time.time() % 60 < 45)  # Limits count by the minute.

        statuses = [api.get("/status").status_code for api in apis * 8]

    assert statuses == [200] * 10 + [429] * 6


def test_an_installation_moves_to_postgresql_and_ranks_as_it_did(server, engine, tmp_path):
    subjects, names = ["bees", "chess", "roses"], ["ada", "Ben", "cy"]
    pages = {
        subject: {f"{engine.url}/{subject}/{n}": page_on(subject, n) for n in range(8)}
        for subject in subjects
    }
    queries = []
    for texts in pages.values():
        for url, (title, text) in texts.items():
            engine.add(url.removeprefix(engine.url), article(title, text))
            engine.load(title, [(other, *texts[other]) for other in texts])
            queries.append(title)

    def rankings(installation):
        return [
            {
                part: [{**item, "token": ""} for item in items]
                for part, items in api.get("/search", params={"q": query, "private": True})
                .json()
                .items()
            }
            for api in map(installation.api, names)
            for query in [*queries[::3], *subjects]
        ]

    with Server(tmp_path / "laptop", scaled=False) as laptop:
        laptop.env["KITH_ENGINES"] = server.env["KITH_ENGINES"] = engine.setting
        laptop.enrol(**dict.fromkeys(names, "named"))
        laptop.start()
        choose = random.Random(1).choice
        for api in [*map(laptop.api, names)] * 15:
            hits = api.get("/search", params={"q": choose(queries)}).json()["web"]
            api.post("/opens", json={"token": choose(hits)["token"]}).raise_for_status()
        wait_for_jobs(api)
        on_sqlite = rankings(laptop)
        laptop.run("backup", tmp_path / "move.gz")

    server.run("restore", tmp_path / "move.gz")
    server.start()

    assert rankings(server) == on_sqlite
    for part in ["mine", "community", "people"]:
        assert any(len(reply[part]) > 1 for reply in on_sqlite)
    server.enrol(dee="named")  # New rows take ids that are free.
    server.api("dee").get("/search", params={"q": "bees"}).raise_for_status()

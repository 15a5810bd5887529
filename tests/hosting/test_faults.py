import resource
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from benchmarks import faults
from tests.hosting.sample import tables_of
from tests.support.browsing import Tab
from tests.support.server import wait_for_jobs, wait_until
from tests.support.web import Reply


@pytest.mark.scaled
@pytest.mark.timeout(400)
@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_nothing_acknowledged_is_lost_or_counted_twice_when_each_part_dies(tmp_path, mode):
    ledger, wrongs = faults.run(tmp_path, scaled=mode == "scaled", times=1, minutes=5)

    assert all(ledger.acknowledged.values())
    assert ledger.retries
    assert wrongs == dict.fromkeys(wrongs, 0)


@pytest.mark.embedded
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It limits a process as Linux does.")
def test_a_full_disk_gives_a_clear_error_and_costs_nothing_that_was_acknowledged(server, site):
    server.enrol(ada="named")
    server.start()
    api, tab = server.api("ada"), Tab(server, "ada")
    wait_for_jobs(api)
    web = psutil.Process(server.process.pid)

    def limit_files_to(size):
        for process in [web, *web.children()]:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def share(number):
        return api.post("/shares", json={"url": f"{site.url}/{number}"})

    limit_files_to((server.folder / "kith.sqlite3-wal").stat().st_size + 200_000)
    stored = next(number for number in range(200) if share(number).is_error)
    limit_files_to(100_000)
    refusals = [
        share(stored),
        tab.http.get("/search", params={"q": "bees"}),
        tab.post("/imports/", {"file": ("bookmarks.html", b" " * 200_000)}),
    ]
    limit_files_to(resource.RLIM_INFINITY)

    for response in refusals:
        assert response.status_code == 503
        assert "seems to be full" in response.text
    assert stored > 0
    assert len(api.get("/communities/lab/me/links", params={"limit": 200}).json()) == stored
    assert share(stored).is_success
    wait_for_jobs(api)
    with closing(sqlite3.connect(server.folder / "kith.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.scaled
def test_searching_and_its_limit_go_on_while_redis_hangs(server, engine):
    server.env |= {"KITH_ENGINES": engine.load(None, [engine.url]).setting, "KITH_RATE_LIMIT": "3"}
    server.enrol(ada="named")
    server.start()
    api = server.api("ada")

    server.redis.process.send_signal(signal.SIGSTOP)
    try:
        assert api.get("/search", params={"q": "bees"}).json()["web"]
        wait_until(lambda: api.get("/status").status_code == 429)
    finally:
        server.redis.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize(
    "path", ["/api/v1/communities/a%00b", "/api/v1/search?q=a%00&community=%00", "/join/%00/"]
)
def test_a_nul_character_is_the_callers_mistake_on_either_database(ada, path):
    ada.api.raise_request_exception = False

    assert ada.api.get(path).status_code in {400, 404}


@pytest.mark.embedded
def test_a_restart_is_not_held_against_the_jobs_that_it_cuts_short(server, site):
    site.add("/slow", Reply("Bees", delay=10))
    server.enrol(ada="named")
    server.start()
    server.api("ada").post("/visits", json=[{"url": f"{site.url}/slow"}])
    wait_until(lambda: "/slow" in site.paths)

    server.stop()

    jobs = tables_of(server)["kith.job"]
    assert [job["attempts"] for job in jobs if job["kind"].endswith("read_page")] == [0]

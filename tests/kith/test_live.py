"""The websocket of a real server."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.browsing import Tab
from tests.support.engines import SearXNG
from tests.support.server import PASSWORD, Server


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("live") / "data") as server, SearXNG() as engine:
        server.engine = engine
        server.env["KITH_ENGINES"] = engine.setting
        server.enrol(ada="named", ben="named", u1="anonymous", u2="anonymous", u3="anonymous")
        server.enrol("elsewhere", oz="named")
        server.start()
        yield server


def watch(socket, key):
    """The region's present HTML, or None if it is refused."""
    socket.send(json.dumps({"watch": "results", "key": key}))
    html = json.loads(socket.recv(10)).get("html")
    if html is not None:
        assert json.loads(socket.recv(10))["ready"]
    return html


def finds(server, name, query, **options):
    server.engine.load(query, [(f"{server.engine.url}/{query}", f"All on {query}")])
    api = server.api(name)
    hit = api.get("/search", params={"q": query, **options}).json()["web"][0]
    api.post("/opens", json={"token": hit["token"]}).raise_for_status()


def test_only_a_member_on_one_of_kiths_own_pages_may_connect(portal):
    tab = Tab(portal, "ben")

    for origin in ["https://evil.example", "http://127.0.0.1:1", "null"]:
        with pytest.raises(InvalidStatus), tab.socket(origin):
            pass
    with (
        pytest.raises(InvalidStatus),
        connect(f"ws://127.0.0.1:{portal.port}/ws/", origin=portal.url),
    ):
        pass


@pytest.mark.parametrize("message", ["{", "[]", '{"watch": "nothing"}', b"\xff"])
def test_a_malformed_message_closes_the_socket_and_nothing_else(portal, message):
    with Tab(portal, "ben").socket() as socket:
        socket.send(message)
        with pytest.raises(ConnectionClosed, match="4400"):
            socket.recv(10)
    assert "ERROR" not in portal.output


def test_nobody_may_watch_another_members_search(portal):
    key = Tab(portal, "ben").search("wasps")

    with Tab(portal, "ada").socket() as socket:
        assert watch(socket, key) is None
        assert watch(socket, "9" * 100) is None


def test_news_comes_from_named_colleagues_only_and_goes_when_it_is_taken_back(portal):
    ben, ada = Tab(portal, "ben"), Tab(portal, "ada")
    with ben.socket() as socket:
        assert watch(socket, ben.search("ants")) == ""
        finds(portal, "oz", "ants")
        finds(portal, "ada", "ants", private=True)
        finds(portal, "ada", "moths")
        with pytest.raises(TimeoutError):
            socket.recv(0.5)

        finds(portal, "ada", "ants")
        news = json.loads(socket.recv(10))["html"]
        assert "All on ants" in news
        assert "<b>ada</b>" in news

        ada.post("/searches/forget/")
        while news:  # Mining may have reworded the reason meanwhile.
            news = json.loads(socket.recv(10))["html"]


def test_an_unnamed_open_is_news_only_once_three_members_have_opened_the_link(portal):
    ben = Tab(portal, "ben")
    key = ben.search("beetles")
    finds(portal, "u1", "beetles")
    finds(portal, "u2", "beetles")
    with ben.socket() as socket:
        assert watch(socket, key) == ""

        finds(portal, "u3", "beetles")

        news = json.loads(socket.recv(10))["html"]
        assert "All on beetles" in news
        assert "Found by" not in news


def test_signing_out_closes_that_browsers_socket_only(portal):
    leaving, staying = Tab(portal, "ben"), Tab(portal, "ben")
    with leaving.socket() as closed, staying.socket() as kept:
        leaving.post("/accounts/logout/")

        with pytest.raises(ConnectionClosed, match="4403"):
            closed.recv(10)
        assert watch(kept, staying.search("flies")) == ""


def test_changing_the_password_closes_the_sockets_of_other_browsers(portal):
    portal.enrol(dee="named")
    here, elsewhere = Tab(portal, "dee"), Tab(portal, "dee")
    new = dict.fromkeys(["password1", "password2"], "another horse battery")
    with elsewhere.socket() as closed:
        here.post("/accounts/password/", oldpassword=PASSWORD, **new)

        with pytest.raises(ConnectionClosed, match="4403"):
            closed.recv(10)

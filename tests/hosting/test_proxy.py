"""Kith behind a real nginx, with the configuration that the docs recommend."""

import json
import re
import ssl
import threading

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.server import PASSWORD, ROOT
from tests.support.services import Service, free_port
from tests.support.web import json_reply


class Nginx(Service):
    def __init__(self, server):
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        make = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
        names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
        assert self.spawn("openssl", *make.split(), *names.split()).wait() == 0
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        site = (
            (ROOT / "deploy/nginx.conf")
            .read_text()
            .replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
            .replace("listen 80", f"listen 127.0.0.1:{free_port()}")
            .replace("listen 443", f"listen 127.0.0.1:{self.port}")
            .replace("/etc/letsencrypt/live/kith.example.org", str(self.folder))
        )
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ {folders}\n{site} }}"
        )

    def command(self):
        return ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


def sign_in(browser):
    browser.get("/accounts/login/")
    token = {"csrfmiddlewaretoken": browser.cookies["kith_csrf"]}
    return browser.post("/accounts/login/", data={"login": "ada", "password": PASSWORD, **token})


@pytest.mark.scaled
def test_https_streaming_and_websockets_work_through_nginx(server, engine):
    nginx, first_part_seen = Nginx(server), threading.Event()

    def answer_only_then(_):
        results = [{"url": f"{engine.url}/bees", "title": "Late result"}]
        return json_reply({"results": results if first_part_seen.wait(20) else []})

    engine.add("/search", answer_only_then)
    server.env |= {
        "KITH_BASE_URL": nginx.url,
        "KITH_PROXIES": "127.0.0.1",
        "KITH_ENGINES": engine.setting,
    }
    server.enrol(ada="named")
    server.start(worker=False)
    browser = httpx.Client(base_url=nginx.url, verify=nginx.trust, headers={"Origin": nginx.url})

    with nginx:
        signed_in = sign_in(browser)
        assert "Secure" in signed_in.headers["Set-Cookie"]
        assert "max-age" in signed_in.headers["Strict-Transport-Security"]

        page = ""
        with browser.stream("GET", "/search?q=bees", timeout=30) as response:
            for piece in response.iter_text():
                page += piece
                first_part_seen.set()
        assert "Late result" in page

        key = re.search(r'data-live="results" data-key="(\d+)"', page)[1]
        cookie = {"Cookie": f"kith_session={browser.cookies['kith_session']}"}
        address = f"wss://localhost:{nginx.port}/ws/"
        with connect(address, ssl=nginx.trust, origin=nginx.url, additional_headers=cookie) as ws:
            ws.send(json.dumps({"watch": "results", "key": key}))
            assert json.loads(ws.recv(30)) == {"watch": "results", "html": ""}

        server.stop()
        assert browser.get("/search?q=wasps").status_code == 502
    assert not re.search("bees|wasps", (nginx.folder / "log").read_text())


def test_forwarded_headers_count_only_from_a_configured_proxy(server):
    server.env |= {"KITH_BASE_URL": "https://kith.example.org", "KITH_PROXIES": "127.0.0.2"}
    server.start(worker=False)

    def ask_from(address):
        transport = httpx.HTTPTransport(local_address=address)
        with httpx.Client(transport=transport, headers={"X-Forwarded-Proto": "https"}) as client:
            return client.get(f"{server.url}/accounts/login/")

    assert ask_from("127.0.0.1").headers["Location"] == "https://kith.example.org/accounts/login/"
    assert ask_from("127.0.0.2").status_code == 200

"""A member's browser, as far as HTTP and the websocket go."""

import re

import httpx
from websockets.sync.client import connect

from tests.support.server import PASSWORD


class Tab:
    """A signed-in browser with a results page open."""

    def __init__(self, server, name):
        self.server = server
        self.http = httpx.Client(base_url=server.url, timeout=30)
        self.http.get("/accounts/login/")
        self.post("/accounts/login/", login=name, password=PASSWORD)

    def post(self, path, files=None, **form):
        form["csrfmiddlewaretoken"] = self.http.cookies["kith_csrf"]
        return self.http.post(path, data=form, files=files)

    def socket(self, origin=None):
        cookie = {"Cookie": f"kith_session={self.http.cookies['kith_session']}"}
        url = f"ws://127.0.0.1:{self.server.port}/ws/"
        return connect(url, origin=origin or self.server.url, additional_headers=cookie)

    def search(self, query):
        """The key by which the page's news is watched."""
        page = self.http.get("/search", params={"q": query}).text
        return re.search(r'data-live="results" data-key="(\d+)"', page)[1]

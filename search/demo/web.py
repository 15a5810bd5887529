"""A small web on loopback: some pages, and a search engine over them."""

import json
import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pages.text.terms import keywords
from search.demo.manuals import Manual

PAGE_SIZE = 10


class Library:
    def __init__(self, manuals: dict[str, Manual]) -> None:
        self.manuals = manuals  # By path
        self._spread = Counter(term for manual in self.manuals.values() for term in manual.counts)

    def search(self, text: str) -> list[str]:
        """The paths of the matching pages, best first."""
        rarity = {
            term: math.log(1 + len(self.manuals) / self._spread[term])
            for term in keywords(text)
            if term in self._spread
        }
        scores = {
            path: sum(weight * math.log1p(manual.counts[term]) for term, weight in rarity.items())
            for path, manual in self.manuals.items()
        }
        return sorted(filter(scores.get, scores), key=lambda path: -scores[path])


class Handler(BaseHTTPRequestHandler):
    """Serves the pages, and answers /search as SearXNG does."""

    def __init__(self, library: Library, *args: Any) -> None:
        self.library = library
        super().__init__(*args)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path == "/search":
            self._reply("application/json", self._search(dict(parse_qsl(address.query))).encode())
        elif manual := self.library.manuals.get(address.path):
            self._reply("text/html", manual.html)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, *_: Any) -> None:
        """Queries stay out of logs here too."""

    def _search(self, parameters: dict[str, str]) -> str:
        start = (int(parameters.get("pageno", 1)) - 1) * PAGE_SIZE
        results = [
            {
                "url": f"http://{self.headers['Host']}{path}",
                "title": self.library.manuals[path].title,
                "content": self.library.manuals[path].snippet,
            }
            for path in self.library.search(parameters.get("q", ""))[start : start + PAGE_SIZE]
        ]
        return json.dumps({"results": results})

    def _reply(self, content_type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serve_web(manuals: dict[str, Manual]) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, Library(manuals))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

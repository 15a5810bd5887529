"""The demo's web: Python's own documentation, and a search engine over it."""

import json
import math
import pydoc
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from textwrap import shorten
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pages.text.terms import keywords

PAGE_SIZE = 10
MODULES = {
    "asyncio": "base_events base_futures events futures locks protocols queues runners "
    "selector_events streams subprocess taskgroups tasks threads timeouts transports",
    "email": "charset contentmanager encoders errors feedparser generator header headerregistry "
    "message mime.application mime.image mime.multipart mime.text parser policy utils",
    "xml": "dom.expatbuilder dom.minidom dom.pulldom dom.xmlbuilder etree.ElementInclude "
    "etree.ElementPath etree.ElementTree sax.expatreader sax.handler sax.saxutils sax.xmlreader",
    "unittest": "async_case case loader main mock result runner suite",
    "http": "client cookiejar cookies server",
    "urllib": "error parse request robotparser",
    "logging": "config handlers",
    "": "argparse base64 calendar csv decimal doctest fractions gzip imaplib json mailbox pathlib "
    "poplib random shutil smtplib socketserver statistics tarfile tempfile zipapp zipfile",
}
_PROSE = re.compile(r"(?!The following documentation)[A-Z][a-z]* [^=>_]+\.")
_OUTSIDE_LINK = re.compile(r'href="\w+:[^"]*"')  # Or the scouts would follow them.


@dataclass(frozen=True)
class Manual:
    """One module's page."""

    title: str
    snippet: str
    html: str
    counts: Counter[str]

    @classmethod
    def of(cls, name: str) -> "Manual":
        module = import_module(name)
        summary, _ = pydoc.splitdoc(pydoc.getdoc(module))
        title = f"{name} — {summary.rstrip('.')}" if summary else name
        text = pydoc.plain(pydoc.text.docmodule(module) or "").rpartition("\nFILE\n")[0]
        blocks = [" ".join(block.replace("|", " ").split()) for block in text.split("\n\n")]
        prose = [block for block in blocks if _PROSE.fullmatch(block)]
        snippet = shorten(" ".join(prose), 200, placeholder="…")
        body = _OUTSIDE_LINK.sub("", pydoc.html.docmodule(module))
        html = f"<!doctype html><meta charset=utf-8><title>{escape(title)}</title>{body}"
        return cls(title, snippet, html, Counter(keywords(f"{title} " * 20 + text)))


class Library:
    def __init__(self) -> None:
        names = [
            f"{package}.{module}".lstrip(".")
            for package, modules in MODULES.items()
            for module in modules.split()
        ]
        self.manuals = {f"/{name}.html": Manual.of(name) for name in names}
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
            self._reply("application/json", self._search(dict(parse_qsl(address.query))))
        elif manual := self.library.manuals.get(address.path):
            self._reply("text/html; charset=utf-8", manual.html)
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

    def _reply(self, content_type: str, body: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def serve_web() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, Library())) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

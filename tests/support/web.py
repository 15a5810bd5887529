"""A real HTTP server on loopback, whose replies each test sets."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    method: str = "GET"
    body: bytes = b""


@dataclass
class Reply:
    body: object = b""  # Bytes, text, or an iterator of bytes to send piece by piece
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})
    delay: float = 0


def json_reply(data, status=200, delay=0):
    return Reply(json.dumps(data), status, {"Content-Type": "application/json"}, delay)


def article(title, text):
    return Reply(
        f"<!doctype html><html><head><title>{escape(title)}</title></head><body>"
        f"<article><h1>{escape(title)}</h1><p>{escape(text)}</p></article></body></html>"
    )


class Site:
    """`site.routes[path]` is a Reply, or a function from a Request to one."""

    def __init__(self, host="127.0.0.1"):
        self.routes = {}
        self.requests = []
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.site = self
        self.url = f"http://{host}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, path, reply):
        self.routes[path] = reply
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query))
        request = Request(parts.path, query, dict(self.headers), self.command, body)
        self.server.site.requests.append(request)
        route = self.server.site.routes.get(parts.path, Reply("Not found", 404))
        reply = route(request) if callable(route) else route
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with contextlib.suppress(ConnectionError):  # The client may rightly have hung up.
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [body] if isinstance(body, bytes) else body:
                self.wfile.write(piece)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass

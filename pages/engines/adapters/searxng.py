"""A SearXNG instance, through its JSON API."""

import re
from base64 import b64encode
from collections.abc import Iterator

from pages.engines import errors
from pages.engines.adapter import Found, HttpAdapter, Query, Reply, Request, list_at, text_at

_SAFE_SEARCH = {"off": "0", "moderate": "1", "strict": "2"}
# What makes a word a command: !engine, !!bang, :language or <timeout.
_SIGIL = re.compile(r"(?<!\S)(!+(?=\S)|:(?=\w)|<(?=\w+(?!\S)))")


class SearXNG(HttpAdapter):
    label = "SearXNG"
    needs_url = True

    def request_for(self, query: Query) -> Request:
        parameters: dict[str, str | int] = {
            "q": _SIGIL.sub(lambda sigil: " ".join(sigil[0]) + " ", query.text),
            "format": "json",
            "pageno": query.page,
            "time_range": query.time_range,
            "language": query.language,
            "safesearch": _SAFE_SEARCH[query.safe_search],
        }
        # For an instance behind a proxy that asks for a password.
        login = b64encode(f"{self.username}:{self.key}".encode()).decode()
        headers = {"Authorization": f"Basic {login}"} if self.key else {}
        return Request(f"{self.base.removesuffix('/search')}/search", parameters, headers)

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        if reply.status == 403:
            raise errors.EngineError("It needs json among search.formats in its settings.yml.")
        reply.require_success()
        results = list_at(reply.data, "results")
        if not results and query.page == 1 and list_at(reply.data, "unresponsive_engines"):
            raise errors.EmptyOrBlockedError("It found nothing, and some of its engines failed.")
        for item in results:
            yield Found(text_at(item, "url"), text_at(item, "title"), text_at(item, "content"))


ADAPTER = SearXNG

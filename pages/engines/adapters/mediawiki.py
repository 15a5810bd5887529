"""Wikipedia, or any wiki that runs on MediaWiki."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from pages.engines import errors
from pages.engines.adapter import (
    Found,
    HttpAdapter,
    Query,
    Reply,
    Request,
    list_at,
    text_at,
    without_highlights,
)

_PAGE_SIZE = 5  # One site among the web's results
_BUSY = {"ratelimited", "maxlag", "cirrussearch-too-busy-error"}


class MediaWiki(HttpAdapter):
    label = "MediaWiki"
    covers_the_web = False

    def request_for(self, query: Query) -> Request:
        return Request(
            self._api(query),
            {
                "action": "query",
                "list": "search",
                "format": "json",
                "formatversion": 2,
                "srsearch": query.text[:300],
                "srlimit": _PAGE_SIZE,
                "sroffset": (query.page - 1) * _PAGE_SIZE,
                "srprop": "snippet|timestamp",
            },
        )

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        reply.require_success()
        code = text_at(reply.data, "error", "code")  # Errors come with status 200.
        if code in _BUSY:
            raise errors.OutageError(errors.TOO_MANY)
        if code == "readapidenied":
            raise errors.OutageError("The wiki can be read only after signing in.")
        if code:
            raise errors.QueryRefusedError(errors.REFUSED)
        for item in list_at(reply.data, "query", "search"):
            title = text_at(item, "title")
            if title and text_at(item, "timestamp") >= query.since:  # It has no time filter.
                snippet = without_highlights(text_at(item, "snippet"))
                yield Found(self._link(title, query), title, snippet)

    def _api(self, query: Query) -> str:
        if self.url:
            return self.base if self.base.endswith("api.php") else f"{self.base}/w/api.php"
        language = query.bare_language if re.fullmatch("[a-z]{2,3}", query.bare_language) else "en"
        return f"https://{language}.wikipedia.org/w/api.php"

    def _link(self, title: str, query: Query) -> str:
        name = quote(title.replace(" ", "_"), safe="/:(),", errors="replace")
        api = self._api(query)
        if api.endswith("/w/api.php"):  # The layout that goes with short addresses
            return f"{api.removesuffix('/w/api.php')}/wiki/{name}"
        return f"{api.removesuffix('api.php')}index.php?title={name}"


ADAPTER = MediaWiki

"""Stand-ins for search engines."""

from asgiref.sync import async_to_sync

from pages.engines import Query, ask
from tests.support.web import Site, json_reply


class SearXNG(Site):
    """A SearXNG on loopback. Put `engine.setting` in settings.ENGINES or KITH_ENGINES.

    Set `delay` to slow it down, and `failure` to a Reply that it gives instead of results.
    Kith caches answers, so a test that changes them for one query must clear Django's cache.
    """

    def __init__(self, *, delay=0, page_size=20):
        super().__init__()
        self.delay = delay
        self.page_size = page_size
        self.failure = None
        self.setting = f"searxng={self.url}"
        self._results = {}
        self.add("/search", self._search)

    def load(self, query, results):
        """Each result is a url, or (url, title[, snippet]). The query None stands for any other."""
        rows = [(result, result) if isinstance(result, str) else result for result in results]
        self._results[query] = [
            dict(zip(["url", "title", "content"], row, strict=False)) for row in rows
        ]
        return self

    @property
    def queries(self):
        return [request.query.get("q") for request in self.requests if request.path == "/search"]

    def _search(self, request):
        if self.failure:
            return self.failure
        if not (text := request.query.get("q")):
            return json_reply({"error": "No query"}, 400)
        results = self._results.get(text, self._results.get(None, []))
        start = (int(request.query.get("pageno", 1)) - 1) * self.page_size
        page = results[start : start + self.page_size]
        return json_reply(
            {"query": text, "results": page, "unresponsive_engines": []}, delay=self.delay
        )


def batches_from(engines, query, *, private=False, **options):
    """All that `ask` gives. The query is a Query or its text."""
    query = Query(query) if isinstance(query, str) else query

    async def collect():
        return [batch async for batch in ask(engines, query, private=private, **options)]

    return async_to_sync(collect)()

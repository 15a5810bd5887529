"""Google's results, through serper.dev."""

from collections.abc import Iterator

from pages.engines import errors
from pages.engines.adapter import Found, HttpAdapter, Query, Reply, Request, list_at, text_at


class Serper(HttpAdapter):
    label = "Serper"
    default_url = "https://google.serper.dev"
    takes_key = needs_key = is_metered = True

    def request_for(self, query: Query) -> Request:
        body: dict[str, str | int] = {"q": query.text, "page": query.page}
        if query.language:
            body["hl"] = query.language.lower()
        if query.time_range:
            body["tbs"] = f"qdr:{query.time_range[0]}"
        return Request(f"{self.base}/search", headers={"X-API-KEY": self.key}, json=body)

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        if reply.status == 403:
            raise errors.OutageError(errors.BAD_KEY)
        if reply.status == 400 and text_at(reply.data, "message").startswith("Not enough credits"):
            raise errors.OutageError(errors.NO_CREDIT)
        reply.require_success()
        for item in list_at(reply.data, "organic"):
            yield Found(text_at(item, "link"), text_at(item, "title"), text_at(item, "snippet"))


ADAPTER = Serper

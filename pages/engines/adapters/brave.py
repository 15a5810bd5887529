"""The Brave Search API."""

import re
from collections.abc import Iterator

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

_LANGUAGES = {
    "ja": "jp", "no": "nb", "en-gb": "en-gb", "pt": "pt-br", "pt-pt": "pt-pt",
    "zh": "zh-hans", "zh-hant": "zh-hant", "zh-hk": "zh-hant", "zh-tw": "zh-hant",
}  # fmt: skip


class Brave(HttpAdapter):
    label = "Brave"
    default_url = "https://api.search.brave.com"
    takes_key = needs_key = is_metered = True
    last_page = 10
    may_store = False

    def request_for(self, query: Query) -> Request:
        language = _LANGUAGES.get(query.bare_language, query.bare_language)
        return Request(
            f"{self.base}/res/v1/web/search",
            {
                "q": " ".join(query.text.split()[:50])[:400],
                "count": 20,
                "offset": query.page - 1,  # In pages, not in results
                "search_lang": _LANGUAGES.get(query.language.lower(), language),
                "safesearch": query.safe_search,
                "freshness": query.time_range and f"p{query.time_range[0]}",
                "text_decorations": "false",
                "result_filter": "web",
            },
            {"X-Subscription-Token": self.key},
        )

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        if text_at(reply.data, "error", "code") == "SUBSCRIPTION_TOKEN_INVALID":
            raise errors.OutageError(errors.BAD_KEY)
        if reply.status == 429:
            raise errors.OutageError(errors.TOO_MANY, _seconds_until_reset(reply))
        reply.require_success()
        for item in list_at(reply.data, "web", "results"):
            title, snippet = text_at(item, "title"), text_at(item, "description")
            yield Found(text_at(item, "url"), *map(without_highlights, [title, snippet]))


def _seconds_until_reset(reply: Reply) -> float | None:
    """Each header has two numbers: for this second, then for this month."""
    remaining, reset = (
        re.findall(r"\d+", reply.headers.get(f"X-RateLimit-{name}", ""))
        for name in ["Remaining", "Reset"]
    )
    spent = (float(wait) for left, wait in zip(remaining, reset, strict=False) if left == "0")
    return next(spent, None)


ADAPTER = Brave

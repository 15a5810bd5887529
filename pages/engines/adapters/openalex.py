"""Scholarly works, from OpenAlex. A free key raises its small daily allowance."""

import re
from collections.abc import Iterator
from typing import Any

from pages.engines import errors
from pages.engines.adapter import (
    Found,
    HttpAdapter,
    Query,
    Reply,
    Request,
    list_at,
    text_at,
    value_at,
    without_highlights,
)

_ARXIV_DOI = re.compile(r"^https://doi\.org/10\.48550/arxiv\.", re.IGNORECASE)
_SNIPPET_WORDS = 60


class OpenAlex(HttpAdapter):
    label = "OpenAlex"
    default_url = "https://api.openalex.org"
    takes_key = is_metered = True
    covers_the_web = False

    def request_for(self, query: Query) -> Request:
        filters = {"from_publication_date": query.since, "language": query.bare_language}
        return Request(
            f"{self.base}/works",
            {
                "search": re.sub(r"[?*|]", " ", query.text),  # Wildcards and operators to it
                "filter": ",".join(f"{name}:{value}" for name, value in filters.items() if value),
                "select": "id,doi,display_name,publication_year,abstract_inverted_index",
                "page": query.page,
                "per_page": 5,
                "api_key": self.key,
            },
        )

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        if reply.status == 401:
            raise errors.OutageError(errors.BAD_KEY)
        if reply.status == 403:
            raise errors.OutageError(errors.TOO_MANY)
        reply.require_success()
        for work in list_at(reply.data, "results"):
            link = text_at(work, "doi") or text_at(work, "id")
            yield Found(
                _ARXIV_DOI.sub("https://arxiv.org/abs/", link),
                without_highlights(text_at(work, "display_name")),
                " · ".join(filter(None, [text_at(work, "publication_year"), _abstract(work)])),
            )


def _abstract(work: Any) -> str:
    """The start of the abstract, which comes as the positions of each word."""
    index = value_at(work, "abstract_inverted_index")
    words = {
        position: word
        for word in (index if isinstance(index, dict) else ())
        for position in list_at(index, word)
        if isinstance(position, int) and position < _SNIPPET_WORDS
    }
    return " ".join(words[position] for position in sorted(words))


ADAPTER = OpenAlex

"""A Discourse forum. With a key, results include all that the key's user may read."""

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

# Filters that would search that user's private messages and bookmarks.
_PERSONAL_FILTER = re.compile(r"(in|\w+_messages):", re.IGNORECASE)


class Discourse(HttpAdapter):
    label = "Discourse"
    needs_url = True
    last_page = 10
    covers_the_web = False

    def request_for(self, query: Query) -> Request:
        text = " ".join(map(_disarm, query.text.split()))
        return Request(
            f"{self.base}/search.json",
            {"q": f"{text} after:{query.since}" if query.since else text, "page": query.page},
            {"Api-Key": self.key, "Api-Username": self.username},
        )

    def parse(self, reply: Reply, query: Query) -> Iterator[Found]:
        reply.require_success()
        if text_at(reply.data, "grouped_search_result", "error"):
            raise errors.OutageError(errors.TOO_MANY)
        topics = {text_at(topic, "id"): topic for topic in list_at(reply.data, "topics")}
        for post in list_at(reply.data, "posts"):
            number = text_at(post, "topic_id")
            topic = topics.get(number)
            if not (number and topic) or text_at(topic, "archetype") == "private_message":
                continue
            link = f"{self.base}/t/{text_at(topic, 'slug') or 'topic'}/{number}"
            position = text_at(post, "post_number")
            yield Found(
                link if position in {"", "1"} else f"{link}/{position}",
                text_at(topic, "title"),
                without_highlights(text_at(post, "blurb")),
            )


def _disarm(word: str) -> str:
    unquoted = re.sub("[\"'“”]", "", word)  # Discourse ignores quotes when it looks for filters.
    return word.replace(":", " ") if _PERSONAL_FILTER.match(unquoted) else word


ADAPTER = Discourse

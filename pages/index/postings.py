"""The inverted index: all that `pages.index` needs from a database beyond the ORM."""

import json

import numpy as np
from django.db import connection
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

_MERGE_PAGES = 500

# As one string per token, 100,000 ids arrive ten times faster than as rows.
_HOLDERS = {
    "sqlite": """SELECT (
        SELECT group_concat(rowid - %s) FROM pages_postings
        WHERE pages_postings MATCH json_quote(token.value)
    ) FROM json_each(%s) AS token""",
    "postgresql": """SELECT (
        SELECT string_agg((id - %s)::text, ',' ORDER BY id) FROM pages_entry
        WHERE pages_tokens(tokens) @> ARRAY[token.value]
    ) FROM json_array_elements_text(%s::json) WITH ORDINALITY AS token (value, place)
    ORDER BY place""",
}


def holders(tokens: list[str], base: int) -> list[Numbers]:
    """For each token, the ids of the entries that hold it, less `base`, in ascending order."""
    with connection.cursor() as cursor:
        cursor.execute(_HOLDERS[connection.vendor], [base, json.dumps(tokens)])
        return [np.fromstring(ids or "", np.int64, sep=",") for (ids,) in cursor.fetchall()]


def compact(*, begin: bool) -> bool:
    """Do one short step of rewriting the index without what was deleted. Says if more remain."""
    if connection.vendor == "postgresql":
        return False  # Autovacuum does it.
    with connection.cursor() as cursor:
        before = connection.connection.total_changes
        # A negative amount starts merging everything, and a positive one carries on.
        cursor.execute(
            "INSERT INTO pages_postings (pages_postings, rank) VALUES ('merge', %s)",
            [-_MERGE_PAGES if begin else _MERGE_PAGES],
        )
        return bool(connection.connection.total_changes - before >= 2)

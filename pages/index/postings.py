"""The inverted index: all that `pages.index` needs from a database beyond the ORM."""

import json

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from pages.index.describing import WEIGHTS

Numbers = NDArray[np.int64]

_MERGE_PAGES = 500

# As one string per token, ids arrive much faster than as rows.
_HOLDERS = {
    # Digests are all of one length, so a prefix finds every weight, in a single probe.
    "sqlite": """SELECT (
        SELECT group_concat(rowid - %(base)s) FROM pages_postings
        WHERE pages_postings MATCH json_quote(token.value) || iif(%(any_weight)s, '*', '')
    ) FROM json_each(%(tokens)s) AS token""",
    "postgresql": f"""SELECT (
        SELECT string_agg((id - %(base)s)::text, ',' ORDER BY id) FROM pages_entry
        WHERE pages_tokens(tokens) && (token.value || ARRAY(
            SELECT token.value || weight FROM generate_series(1, {max(WEIGHTS)}) AS weight
            WHERE %(any_weight)s
        ))
    ) FROM json_array_elements_text(%(tokens)s::json) WITH ORDINALITY AS token (value, place)
    ORDER BY place""",
}


def holders(tokens: list[str], base: int, *, any_weight: bool = False) -> list[Numbers]:
    """For each token, the ids of the entries that hold it, less `base`, in ascending order.

    With `any_weight`, the tokens are bare digests, and match with any weight after them too.
    """
    arguments: dict[str, str | int] = {
        "tokens": json.dumps(tokens),
        "base": base,
        "any_weight": any_weight,
    }
    with connection.cursor() as cursor:
        cursor.execute(_HOLDERS[connection.vendor], arguments)
        return [np.fromstring(ids or "", np.int64, sep=",") for (ids,) in cursor.fetchall()]


def count_holders(choices: list[list[str]], at_most: int) -> int:
    """How many entries hold a token from each list. Far quicker than listing their holders."""
    arguments: list[str] | list[list[str]]
    if connection.vendor == "postgresql":
        table, arguments = "pages_entry", choices
        condition = " AND ".join(["pages_tokens(tokens) && %s::text[]"] * len(choices))
    else:
        table, condition = "pages_postings", "pages_postings MATCH %s"
        arguments = [" AND ".join(f"({' OR '.join(tokens)})" for tokens in choices)]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {table} WHERE {condition} LIMIT {at_most:d}", arguments)
        return len(cursor.fetchall())


def compact(*, begin: bool) -> bool:
    """Do one short step of rewriting the index without what was deleted. Says if more remain."""
    if connection.vendor == "postgresql":
        return False  # The job came with a backup from SQLite.
    with connection.cursor() as cursor:
        before = connection.connection.total_changes
        # A negative amount starts merging everything, and a positive one carries on.
        cursor.execute(
            "INSERT INTO pages_postings (pages_postings, rank) VALUES ('merge', %s)",
            [-_MERGE_PAGES if begin else _MERGE_PAGES],
        )
        return bool(connection.connection.total_changes - before >= 2)

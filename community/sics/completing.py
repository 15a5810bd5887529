"""Completions of a half-typed query, from what a crowd of members has searched for."""

from dataclasses import dataclass

import numpy as np

from community.sics.constants import CONSTANTS
from community.sics.memory import Memory, pair_of
from community.sics.table import Array, among, distinct, is_first
from community.sics.wordings import SHORTEST_START


@dataclass(frozen=True)
class Completion:
    word: str | None  # What completes the last word, or None for a whole query
    members: int
    search_ids: list[int]  # The proof: a search by each of a crowd of members


def complete(memory: Memory, typed: list[str], limit: int) -> list[Completion]:
    """Queries and words from the searches that have the typed words, the last one unfinished."""
    wordings, searches = memory.wordings, memory.searches
    *finished, start = typed
    alike = wordings.by_start.get(start[:SHORTEST_START], [])
    if len(start) < SHORTEST_START and finished:
        alike = [w for key, ws in wordings.by_start.items() if key.startswith(start) for w in ws]
    endings = [word for word in alike if wordings.spellings[word].startswith(start)]
    postings = wordings.postings.find("word", endings)
    for spelling in finished:
        having = wordings.having([wordings.word_of.get(spelling, -1)])
        postings = postings[among(wordings.postings["wording"][postings], having)]
    found = wordings.postings["wording"][postings]
    word_in = np.zeros(wordings.texts.size, np.int32)
    word_in[found] = wordings.postings["word"][postings]

    rows = searches.find("wording", distinct(found))
    rows = rows[searches["shared"][rows] & ~searches["left"][rows]]
    queries = searches["wording"][rows]
    return [
        Completion(None, members, proof)
        for _, members, proof in _crowded(memory, rows, queries, limit)
    ] + [
        Completion(wordings.spellings[word], members, proof)
        for word, members, proof in _crowded(memory, rows, word_in[queries], limit)
    ]


def _crowded(
    memory: Memory, rows: Array, groups: Array, limit: int
) -> list[tuple[int, int, list[int]]]:
    """The groups of searches with the most members: each with their number, and its proof."""
    pairs = pair_of(groups, memory.searches["member"][rows])
    order = pairs.argsort()
    firsts = order[is_first(pairs[order])]  # A search by each member in each group
    keys, starts, counts = np.unique(groups[firsts], return_index=True, return_counts=True)
    crowded = []
    for place in np.argsort(-counts, kind="stable")[:limit]:
        if counts[place] >= CONSTANTS.crowd:
            one_each = firsts[starts[place] : starts[place] + CONSTANTS.crowd]
            proof = memory.searches["search"][rows[one_each]].tolist()
            crowded.append((int(keys[place]), int(counts[place]), proof))
    return crowded

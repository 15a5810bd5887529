"""How long links and people take in a large community, while its members keep searching.

Words, links and members are drawn with Zipf's law. Embedding every stored text would take an
hour, so a stored text's vector is the mean of its words' vectors. Queries go through the model.
"""

import json
import re
import sys
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.random import Generator

from benchmarks import harness, replay
from community.sics.table import Array
from pages.hits import Hit
from pages.sentences import TOKENIZER_FILE

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
WORDS = 20_000
WORDS_PER_LINK = 6
SEARCHES = 300


def zipf(random: Generator, kinds: int, size: int | tuple[int, int], flatness: int) -> Array:
    weights = 1 / (np.arange(kinds) + flatness)
    return random.choice(kinds, size, p=weights / weights.sum())


def vocabulary(model: str) -> list[str]:
    """Words that the model knows, since it is not asked about a language that it cannot read."""
    if model == "none":
        return ["".join(word) for word in product(SYLLABLES, repeat=3)]
    tokens = json.loads(Path(model, TOKENIZER_FILE).read_bytes())["model"]["vocab"]
    return [token for token in tokens if re.fullmatch("[a-z]{4,}", token)]


class World:
    def __init__(self, links: int, members: int, vocabulary: list[str]) -> None:
        self.random, self.members = np.random.default_rng(0), members
        words = self.random.permutation(vocabulary)
        self.subjects = words[
            zipf(self.random, min(WORDS, len(words)), (links, WORDS_PER_LINK), 10)
        ].tolist()

    def clicks(self, count: int) -> Iterator[tuple[str, str, Hit]]:
        links = zipf(self.random, len(self.subjects), count, 10)
        if count >= len(self.subjects):
            links[: len(self.subjects)] = range(len(self.subjects))  # Each is opened at least once.
        members = zipf(self.random, self.members, count, 50)
        for link, member in zip(self.random.permutation(links), members, strict=True):
            asked = self.random.permutation(WORDS_PER_LINK)[: self.random.integers(1, 5)]
            query = " ".join(self.subjects[link][place] for place in sorted(asked))
            yield f"sample{member}", query, self._hit(link)

    @cache  # noqa: B019  # The world lasts as long as the process.
    def _hit(self, link: int) -> Hit:
        return Hit.clean(f"https://example.org/{link}", " ".join(self.subjects[link]))


def populate(world: World, opens: int) -> None:
    from community.actions.seeding import load_clicks
    from community.clicklog import Click
    from community.models import Community
    from pages.model import sentence_model

    community, now = Community.objects.create(slug="large"), datetime.now(UTC)
    clicks = (
        Click(number, now - timedelta(days=730 * (1 - number / opens)), *click)
        for number, click in enumerate(world.clicks(opens))
    )
    start = time.process_time()
    loaded = load_clicks(community, clicks, "named", print)["loaded"]
    harness.report(f"Loading {loaded:,} opens, CPU", f"{time.process_time() - start:.0f} s")
    model = sentence_model()
    word_vector = cache(lambda word: model.embed([word])[0])

    def embed(texts: Sequence[str]) -> Array:
        sums = np.array([sum(map(word_vector, text.split())) for text in texts])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    start = time.process_time()
    replay.learn(community, embed if model else None)
    harness.report("Mining every link, CPU", f"{time.process_time() - start:.0f} s")


def measure(world: World) -> None:
    from community.actions import observing
    from community.models import Community
    from community.recommending import recommend, suggestions

    community = Community.objects.get(slug="large")
    [cold] = harness.milliseconds(
        lambda who: recommend(who, world.subjects[0][0]), [replay.member(community, "sample0")]
    )
    harness.report("The first search after a start", f"{cold / 1000:.1f} s")
    wall, cpu, typed = [], [], []
    for name, query, hit in world.clicks(SEARCHES):
        who = replay.member(community, name)
        start = time.perf_counter(), time.process_time()
        promoted = recommend(who, query).promoted_links
        wall.append((time.perf_counter() - start[0]) * 1000)
        cpu.append((time.process_time() - start[1]) * 1000)
        typed.append(query[: world.random.integers(2, len(query) + 1)])
        # So each search also pays for taking in the search and the open before it.
        search = observing.record_search(who.member, who, query, promoted)
        observing.record_open(who.member, search.pk, hit)
    harness.report("Links and people", harness.spread(wall), "p95 40 ms")
    harness.report("Links and people, CPU", harness.spread(cpu))
    timings = harness.milliseconds(lambda prefix: suggestions(community, prefix, 8), typed)
    harness.report("The community's suggestions", harness.spread(timings), "p95 15 ms")


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("--opens", type=int, default=1_000_000)
    parser.add_argument("--links", type=int, default=100_000)
    parser.add_argument("--members", type=int, default=1000)
    options = parser.parse_args(argv)
    harness.install(KITH_MODEL=options.model)
    world = World(options.links, options.members, vocabulary(options.model))
    populate(world, options.opens)
    measure(world)


if __name__ == "__main__":
    main(sys.argv[1:])

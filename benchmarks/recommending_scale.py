"""How long links and people take in a large community, while its members keep searching.

Words, links and members are drawn with Zipf's law. Embedding every stored text would take an
hour, so a stored text's vector is the mean of its words' vectors. Queries go through the model.
"""

import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import psutil
from numpy.random import Generator

from benchmarks import harness, replay
from community.sics.table import Array
from pages.hits import Hit
from pages.sentences import TOKENIZER_FILE, SentenceModel

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
WORDS = 20_000
WORDS_PER_LINK = 6
SEARCHES = 300
CACHE_KILOBYTES = 500_000  # For populating only
TARGETS = {"Links and people": "p95 40 ms", "The community's suggestions": "p95 15 ms"}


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


def _by_mean_of_words(model: SentenceModel) -> Callable[[Sequence[str]], Array]:
    word_vector = cache(lambda word: model.embed([word])[0])

    def embed(texts: Sequence[str]) -> Array:
        sums = np.array([sum(map(word_vector, text.split())) for text in texts])
        unit: Array = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return unit

    return embed


def populate(world: World, opens: int) -> None:
    from django.db import connection

    from community.actions.seeding import load_clicks
    from community.clicklog import Click
    from community.models import Community
    from pages.model import sentence_model

    if connection.vendor == "sqlite":
        connection.cursor().execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
    community, now = Community.objects.create(slug="large"), datetime.now(UTC)
    clicks = (
        Click(number, now - timedelta(days=730 * (1 - number / opens)), *click)
        for number, click in enumerate(world.clicks(opens))
    )
    start = time.process_time()
    loaded = load_clicks(community, clicks, "named", print)["loaded"]
    harness.report(f"Loading {loaded:,} opens, CPU", f"{time.process_time() - start:.0f} s")
    model, start = sentence_model(), time.process_time()
    replay.learn(community, _by_mean_of_words(model) if model else None)
    harness.report("Mining every link, CPU", f"{time.process_time() - start:.0f} s")


def measure(world: World) -> None:
    from community.actions import observing
    from community.models import Community, Search
    from community.recommending import proposed_expertise, recommend, start_here, suggestions

    timings: dict[str, list[tuple[float, float]]] = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        timings[name].append((time.perf_counter() - wall, time.process_time() - cpu))

    community = Community.objects.get(slug="large")
    world.random = np.random.default_rng(Search.objects.count())  # Other queries in each run
    with timed("first"):
        recommend(replay.member(community, "sample0"), world.subjects[0][0])
    harness.report("Loading the model and the index, CPU", f"{timings.pop('first')[0][1]:.1f} s")
    for number, (name, query, hit) in enumerate(world.clicks(SEARCHES)):
        who = replay.member(community, name)
        assert who.member is not None
        # Each search also pays for taking in the search and the open before it.
        with timed("Promoted links and people" if number % 2 else "Links and people"):
            promoted = recommend(who, query, promoted_only=bool(number % 2)).promoted_links
        with timed("Recording the search"):
            search = observing.record_search(who.member, who, query, promoted)
        with timed("Recording an open, with the member's history"):
            observing.record_open(who.member, search.pk, hit)
    for number, (name, query, _) in enumerate(world.clicks(SEARCHES)):
        with timed("The community's suggestions"):
            suggestions(community, query[: world.random.integers(2, len(query) + 1)], 8)
        if number % 10 == 0:
            who = replay.member(community, name)
            with timed("Start here"):
                start_here(community, 10)
            with timed("Proposed expertise"):
                proposed_expertise(who, 8)
    for name, pairs in timings.items():
        wall, cpu = (1000 * np.array(pairs).T).tolist()
        harness.report(name, harness.spread(wall), TARGETS.get(name, ""))
        harness.report("  CPU", harness.spread(cpu))
    harness.report("Memory of this process", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("--opens", type=int, default=1_000_000)
    parser.add_argument("--links", type=int, default=100_000)
    parser.add_argument("--members", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a data folder to populate, or one that was")
    options = parser.parse_args(argv)
    kept = {"KITH_DATA_DIR": str(options.keep)} if options.keep else {}
    installation = harness.install(KITH_MODEL=options.model, **kept)
    world = World(options.links, options.members, vocabulary(options.model))
    populated = installation.folder / "populated"
    if populated.exists():
        measure(world)
        return
    populate(world, options.opens)
    populated.touch()
    # Measured in a new process, which starts cold and has not loaded the worker's libraries.
    again = [*argv, "--keep", str(installation.folder)]
    subprocess.run([sys.executable, "-m", "benchmarks.recommending_scale", *again], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])

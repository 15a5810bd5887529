"""How well, and how fast, the interest agents follow simulated browsing of real pages."""

import argparse
import json
import resource
import sys
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from benchmarks import traces
from benchmarks.harness import install, report

if TYPE_CHECKING:
    from benchmarks.browsing import Library, Reader

FIRST_SEED = 100  # The constants were tuned on lower seeds.
TRACES = {300: 10, 3000: 5}
TOPICS = Path(__file__).with_name("topics.json")
GRACE_VIEWS = 5
INTERLEAVED_BLOCK = 30

Topics = dict[str, str | None]


class Outcome(NamedTuple):
    f: float
    strays: float
    recognised: float
    most_active: int


def b_cubed(items: list[tuple[str, Hashable]]) -> float:
    """F, from each item's true class and the group that it was put in."""
    both = Counter(items)
    classes, groups = (Counter(side) for side in zip(*items, strict=True))
    precision = np.mean([both[item] / groups[item[1]] for item in items])
    recall = np.mean([both[item] / classes[item[0]] for item in items])
    return float(2 * precision * recall / (precision + recall))


def follow(reader: "Reader", trace: list[traces.Json], returns: dict[int, list[str]]) -> Outcome:
    """`returns` names the topics that come back at each time."""
    from benchmarks.browsing import run_jobs
    from profiles.interests.queries import top_interests

    def interests_of(paths: list[str]) -> list[int | None]:
        run_jobs()
        placed = top_interests(reader.page_ids[path] for path in paths)
        return [placed.get(reader.page_ids[path]) for path in paths]

    topic_of: dict[str, str] = {}
    awaited: dict[str, tuple[int | None, list[bool]]] = {}
    recognised, most_active = [], 0
    for view in trace:
        for topic in returns.get(view["t"], []):
            held = interests_of([path for path in topic_of if topic_of[path] == topic])
            awaited[topic] = max(filter(None, held), key=held.count, default=None), []
        reader.visit(view["path"])
        if view["path"] not in reader.page_ids:
            continue  # Kith keeps no sign-in pages, and takes a few of these for one.
        topic_of[view["path"]] = view["topic"]
        if view["topic"] in awaited:
            old, wins = awaited[view["topic"]]
            wins.append(old is not None and interests_of([view["path"]]) == [old])
            if any(wins) or len(wins) == GRACE_VIEWS:
                recognised.append(any(wins))
                del awaited[view["topic"]]
        if view["t"] % 20 == 19:
            run_jobs()
            most_active = max(most_active, reader.member.interests.at_work().count())
    final = dict(zip(topic_of, interests_of(list(topic_of)), strict=True))
    on_topic = [
        (topic, final[path] or path) for path, topic in topic_of.items() if topic != "noise"
    ]
    strays = [final[path] is not None for path, topic in topic_of.items() if topic == "noise"]
    return Outcome(
        b_cubed(on_topic), float(np.mean(strays)), float(np.mean(recognised)), most_active
    )


def quality(library: "Library", pages: Topics, views: int, *, mixed: bool) -> Outcome:
    from benchmarks.browsing import Reader

    outcomes = []
    for seed in range(FIRST_SEED, FIRST_SEED + TRACES[views]):
        trace, plan = traces.simulate(pages, views, seed)
        returns: dict[int, list[str]] = {}
        for topic, interest in plan.items():
            for start, _ in interest["windows"][1:]:
                first = start - start % INTERLEAVED_BLOCK if mixed else start
                returns.setdefault(first, []).append(topic)
        trace = traces.interleave(trace, seed) if mixed else trace
        outcomes.append(follow(Reader(library), trace, returns))
    means = np.mean(outcomes, axis=0)
    return Outcome(*map(float, means[:3]), max(outcome.most_active for outcome in outcomes))


def measure_quality(library: "Library", pages: Topics, views: int, model: str) -> None:
    from django.test import override_settings

    size = list(TRACES).index(views)
    cases = [("no model", "none", False, (0.95, 0.92))]
    if model != "none":
        cases += [("model", model, False, (0.97, 0.95)), ("interleaved", model, True, (0.88, 0.83))]
    for name, setting, mixed, targets in cases:
        with override_settings(MODEL=setting):
            outcome = quality(library, pages, views, mixed=mixed)
        case = f"{views:,} views, {name}"
        report(f"{case}: B-cubed F", outcome.f, targets[size])
        report(f"{case}: returning interests recognised", outcome.recognised, 0.9)
        report(f"{case}: stray pages absorbed", outcome.strays, f"at most {(0.4, 0.6)[size]}")
        report(f"{case}: most active interests", outcome.most_active, "at most 12")


def measure_speed(library: "Library", pages: Topics, history: int) -> None:
    """Time one job for each visit, with its database work, reviews and labels included."""
    from benchmarks.browsing import Reader, run_jobs
    from pages.model import sentence_model

    reader = Reader(library)
    for seed, start in enumerate(range(0, history, 3000), FIRST_SEED):
        for view in traces.simulate(pages, 3000, seed)[0][: history - start]:
            reader.visit(view["path"], as_new_page=True)
        run_jobs()
    costs = []
    for view in traces.simulate(pages, 300, FIRST_SEED)[0]:
        reader.visit(view["path"], as_new_page=True)
        if model := sentence_model():
            document = library.document(view["path"])
            model.embed([f"{document.title}\n{document.text or ' '}"])
        costs.append(run_jobs())
    target = f"{10 if history < 30_000 else 20} ms"
    for name, timings in zip(["time", "CPU"], np.transpose(costs), strict=True):
        figure = f"mean {np.mean(timings):.1f} ms, median {np.median(timings):.1f} ms"
        report(f"Placing a page after {history:,}: {name}", figure, target)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, help="folder of unpacked documentation packages")
    parser.add_argument("--topics", type=Path, default=TOPICS)
    parser.add_argument("--model", default="none", help="folder of the sentence model")
    parser.add_argument("--views", type=int, nargs="*", choices=TRACES, default=list(TRACES))
    parser.add_argument("--history", type=int, nargs="*", default=[300, 30_000], help="for timing")
    parser.add_argument("--cache", type=Path, help="keeps texts and vectors for the next run")
    options = parser.parse_args(argv)
    install(KITH_MODEL=options.model)

    from benchmarks.browsing import Library
    from kith.celery import app
    from pages.model import sentence_model

    app.loader.import_default_modules()
    pages = traces.load_pages(options.sites, json.loads(options.topics.read_text()))
    library = Library.load(options.sites, options.cache)
    if model := sentence_model():
        library.remember_vectors_of(model)
    for views in options.views:
        measure_quality(library, pages, views, options.model)
    for history in options.history:
        measure_speed(library, pages, history)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    report("Peak memory, with the benchmark's own copy of the pages", f"{peak} MB", "500 MB")
    if options.cache:
        library.save(options.cache)


if __name__ == "__main__":
    main(sys.argv[1:])

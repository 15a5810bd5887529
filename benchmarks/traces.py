"""Seeded, simulated browsing of real pages: long-term, short-term and recurring interests.

The pages are in one folder per package (`dpkg -x foo.deb SITES/foo`). A topic map is
{"sites": [{"package", "root", "topics": {name: [glob, ...]}}]}; globs are fnmatch patterns
relative to root (`*` crosses `/`) and the first matching topic wins. A view is {"t", "path",
"topic"}: its number, a path relative to SITES, and "noise" for a page outside the topics.
"""

import random
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NOISE, REVISIT = 0.10, 0.10  # chance that a view is a stray page / a page seen before
RESERVE = 0.30  # share of each topic never visited, so something is left to recommend
MIN_PAGES = 12  # smaller topics are never chosen as interests


def load_pages(sites: Path, topic_map: Json) -> dict[str, str | None]:
    """Return {path: topic or None} for every HTML file (not symlink) under the roots."""
    pages = {}
    for site in topic_map["sites"]:
        root = Path(sites, site["package"], site["root"])
        if not root.is_dir():
            raise ValueError(f"no such HTML root: {root}")
        for file in sorted(root.rglob("*.html")):
            if file.is_file() and not file.is_symlink():
                name = file.relative_to(root).as_posix()
                hits = (
                    topic
                    for topic, globs in site["topics"].items()
                    if any(fnmatchcase(name, glob) for glob in globs)
                )
                pages[file.relative_to(sites).as_posix()] = next(hits, None)
    return pages


def plan_interests(topics: list[str], length: int, rng: random.Random) -> Json:
    """Return {topic: {"kind", "windows"}}; a window is the [start, end) in which it is live."""
    long, recurring, short = (2, 2, 4) if length < 1000 else (4, 4, 12)
    if len(topics) < long + recurring + short:
        raise ValueError(f"need {long + recurring + short} topics, found {len(topics)}")
    names = iter(rng.sample(topics, long + recurring + short))
    plan = {next(names): {"kind": "long", "windows": [[0, length]]} for _ in range(long)}
    for i in range(recurring):  # three bursts, each 12% of the trace, 23% apart
        starts = [int(length * (0.18 * i / (recurring - 1) + 0.35 * k)) for k in range(3)]
        windows = [[start, start + int(0.12 * length)] for start in starts]
        plan[next(names)] = {"kind": "recurring", "windows": windows}
    for i in range(short):  # one burst, never again
        start = int(length * (i + 0.3) / short)
        windows = [[start, start + int(0.6 * length / short)]]
        plan[next(names)] = {"kind": "short", "windows": windows}
    return plan


def simulate(pages: dict[str, str | None], length: int, seed: int) -> tuple[list[Json], Json]:
    """Return (trace, plan). Sessions are 5-15 views of one live topic, with noise mixed in."""
    rng = random.Random(seed)
    pools = {}
    for path, topic in pages.items():
        if topic:
            pools.setdefault(topic, []).append(path)
    plan = plan_interests(sorted(t for t in pools if len(pools[t]) >= MIN_PAGES), length, rng)
    unseen = {t: rng.sample(pools[t], round(len(pools[t]) * (1 - RESERVE))) for t in plan}
    seen = {topic: [] for topic in plan}
    strays = [path for path, topic in pages.items() if topic not in plan]
    last_session = dict.fromkeys(plan, -1)
    trace = []
    while len(trace) < length:
        now = len(trace)
        live = {
            topic: start
            for topic, interest in plan.items()
            for start, end in interest["windows"]
            if start <= now < end
        }
        due = [topic for topic, start in live.items() if last_session[topic] < start]
        topic = rng.choice(due or list(live))  # a window that just opened goes first
        last_session[topic] = now
        for _ in range(min(rng.randint(5, 15), length - now)):
            if strays and rng.random() < NOISE:
                path, label = rng.choice(strays), "noise"
            elif seen[topic] and (not unseen[topic] or rng.random() < REVISIT):
                path, label = rng.choice(seen[topic]), topic
            else:
                path, label = unseen[topic].pop(), topic
                seen[topic].append(path)
            trace.append({"t": len(trace), "path": path, "topic": label})
    return trace, plan


def interleave(trace: list[Json], seed: int) -> list[Json]:
    """Shuffle each block of 30 views, as when several topics are open in tabs at once."""
    rng = random.Random(seed)
    blocks = (trace[start : start + 30] for start in range(0, len(trace), 30))
    mixed = (view for block in blocks for view in rng.sample(block, len(block)))
    return [{**view, "t": t} for t, view in enumerate(mixed)]

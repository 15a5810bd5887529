"""Fits the weights in community/sics/constants.py, on training lines alone, and prints them.

The training lines are cut at several points. At each, what came before is loaded as a community,
and the lines that follow are its queries. One softmax regression is fitted to them all.
"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import optimize

from benchmarks import harness, replay
from community.sics.constants import CONSTANTS
from community.sics.table import Array

LINK_CUTS = [0.4, 0.55, 0.7, 0.85, 1]
PEOPLE_CUTS = [0.25, 0.5, 0.75, 1]
SHRINKAGE = 1e-4


@dataclass(frozen=True)
class Example:
    features: Mapping[str, Array]  # Of each candidate
    right: Array  # True for the right one


def link_examples(folder: Path) -> Iterator[Example]:
    from community.recommending.composing import considering

    train, _ = replay.split(replay.read(folder, "links"))
    for start, end in pairwise(int(cut * len(train)) for cut in LINK_CUTS):
        community = replay.seed(f"links-{start}", train[:start])
        replay.learn(community)
        ids = dict(community.links.values_list("url", "pk"))
        for line in (line for line in train[start:end] if line["url"] in ids):
            asker = replay.member(community, line["member"])
            with considering(asker, line["query"], 10) as (composer, _):
                right = composer.memory.links["id"][composer.pool.links] == ids[line["url"]]
                yield _among(composer.shortlisted, composer.features, right)


def people_examples(folder: Path) -> Iterator[Example]:
    from community.recommending.composing import considering

    train, _ = replay.split(replay.read(folder, "experts"))
    activity = replay.read(folder, "activity")
    for start, end in pairwise(int(cut * len(train)) for cut in PEOPLE_CUTS):
        before = [line for line in activity if line["t"] < train[start]["t"]]
        community = replay.seed(f"people-{start}", before)
        replay.learn(community)
        active = community.memberships.exclude(opens=None)
        ids = dict(active.values_list("member__username", "pk"))
        for line in (line for line in train[start:end] if line["expert"] in ids):
            asker = replay.member(community, line["member"])
            with considering(asker, line["query"], 10) as (_, matchmaker):
                right = matchmaker.memory.members["id"] == ids[line["expert"]]
                yield _among(matchmaker.listed, matchmaker.features, right)


def _among(offered: Array, features: Mapping[str, Array], right: Array) -> Example:
    return Example({name: values[offered] for name, values in features.items()}, right[offered])


def fit(examples: list[Example], names: list[str]) -> dict[str, float]:
    """No weight may be negative: no evidence for a link or person should count against them."""
    examples = [example for example in examples if example.right.any()]
    x = np.concatenate([np.stack([e.features[name] for name in names], 1) for e in examples])
    right = np.concatenate([example.right for example in examples])
    group = np.repeat(np.arange(len(examples)), [len(example.right) for example in examples])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(x @ weights)
        chance = odds / np.bincount(group, odds)[group]
        value = -np.log(chance[right]).mean() + SHRINKAGE * weights @ weights
        return value, (chance - right) @ x / len(examples) + 2 * SHRINKAGE * weights

    start, bounds = np.zeros(len(names)), [(0, 30)] * len(names)
    found = optimize.minimize(loss, start, jac=True, bounds=bounds)
    return dict(zip(names, found.x.round(2).tolist(), strict=True))


def mrr(examples: list[Example], weights: Mapping[str, float]) -> float:
    total = 0.0
    for example in examples:
        if example.right.any():
            score = sum(weight * example.features[name] for name, weight in weights.items())
            rank = (score >= score[example.right]).sum()
            total += 1 / rank if rank <= 10 else 0
    return total / len(examples)


def main(argv: list[str]) -> None:
    parser = replay.parser(__doc__)
    parser.add_argument("replay", type=Path)
    options = parser.parse_args(argv)
    harness.install(KITH_MODEL=options.model)
    how = "words" if options.model == "none" else "meaning"
    for kind, gather in ("link", link_examples), ("person", people_examples):
        examples, names = list(gather(options.replay)), [f"{kind}_by_{how}"]
        if names == ["link_by_meaning"]:
            names.append("link_at_a_glance")
        for name in names:
            weights = fit(examples, list(getattr(CONSTANTS, name)))
            print(f"{name} = {weights}  # MRR@10 {mrr(examples, weights):.3f} on training lines")


if __name__ == "__main__":
    main(sys.argv[1:])

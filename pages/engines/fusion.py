"""Several engines' answers as one list, by reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from pages.engines.configuration import Engine
from pages.hits import Hit

RANK_CONSTANT = 60


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    ok: bool
    error: str = ""  # A sentence that is fit to show


@dataclass(frozen=True, slots=True)
class Answer:
    engine: Engine
    hits: Sequence[Hit] = ()
    error: str = ""

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.engine.name, not self.error, self.error)


@dataclass(frozen=True, slots=True)
class Batch:
    hits: list[Hit]
    scores: list[float]
    outcomes: list[Outcome]
    # The address keys of the hits whose title and snippet may be shown, but not stored.
    unstorable: frozenset[str] = frozenset()


def fuse(answers: Sequence[Answer], *, leaving_out: Set[str]) -> Batch:
    scores: dict[str, float] = defaultdict(float)
    versions: dict[str, list[tuple[Engine, Hit]]] = defaultdict(list)
    for answer in answers:
        distinct: dict[str, Hit] = {}
        for hit in answer.hits:
            distinct.setdefault(hit.address.key, hit)
        for rank, (key, hit) in enumerate(distinct.items(), 1):
            if key not in leaving_out:
                scores[key] += 1 / (RANK_CONSTANT + rank)
                versions[key].append((answer.engine, hit))
    keys = sorted(scores, key=scores.__getitem__, reverse=True)
    return Batch(
        [_best_of(versions[key]) for key in keys],
        [scores[key] for key in keys],
        [answer.outcome for answer in answers],
        frozenset(
            key for key in keys if not any(engine.adapter.may_store for engine, _ in versions[key])
        ),
    )


def _best_of(versions: list[tuple[Engine, Hit]]) -> Hit:
    """An undamaged address, with text that may be stored, as far as any engine gave them."""
    if len(versions) == 1:
        return versions[0][1]
    _, spelled = min(versions, key=lambda version: version[0].adapter.damages_addresses)
    _, worded = max(
        versions, key=lambda version: (version[0].adapter.may_store, bool(version[1].snippet))
    )
    return Hit(spelled.address, worded.title, worded.snippet)

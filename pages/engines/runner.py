"""Asks engines side by side, and hands on their answers as they come."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence

from django.core.cache import cache
from django.dispatch import Signal

from pages.engines import caching, client, health
from pages.engines.adapter import Query
from pages.engines.configuration import Engine, main_engines
from pages.engines.errors import EngineError
from pages.engines.fusion import Answer, Batch, fuse

FUSION_WINDOW_SECONDS = 0.05
ANNOUNCE_EVERY_SECONDS = 10

# Members are searching with these engines. Sent now and then, and when one goes down, but never
# for a private search. Argument: engines.
engines_used = Signal()


async def ask(
    engines: Sequence[Engine], query: Query, *, private: bool, asker: int | None = None
) -> AsyncGenerator[Batch, None]:
    """Batches of hits, with no page twice. Closing the generator cancels what is left.

    Each engine has one outcome, except a standby that was not needed. A private search writes
    nothing anywhere. Cached answers go only to the same `asker`, since an instant answer would
    reveal that a colleague has searched for the same.
    """
    waiting = list(engines)
    running: list[asyncio.Task[Answer]] = []
    answered: list[Answer] = []
    shown: set[str] = set()
    try:
        while True:
            for engine in _due(waiting, engines, answered):
                waiting.remove(engine)
                running.append(asyncio.create_task(_answer(engine, query, private, asker)))
            if not running:
                break
            answers = await _next_answers(running)
            answered += answers
            batch = fuse(answers, leaving_out=shown)
            shown.update(hit.address.key for hit in batch.hits)
            yield batch
    finally:
        for task in running:
            task.cancel()
    if not private:
        await _announce(engines)


async def probe(engine: Engine, query: Query) -> Answer:
    """Ask one engine now, whatever its pause or the cache say, and note how it did."""
    return await _call(engine, query, keep_record=True)


def _due(waiting: list[Engine], engines: Sequence[Engine], answered: list[Answer]) -> list[Engine]:
    """Regular engines are due at once, and standbys when the main ones have all failed."""
    failed = [answer.engine for answer in answered if answer.error]
    regulars = [engine for engine in engines if not engine.is_standby]
    all_failed = all(engine in failed for engine in main_engines(regulars))
    return [engine for engine in waiting if all_failed or not engine.is_standby]


async def _next_answers(running: list[asyncio.Task[Answer]]) -> list[Answer]:
    """Take from `running` the next answer, and those close behind it, in the engines' order."""
    done, pending = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
    if pending and any(task.result().hits for task in done):
        await asyncio.wait(pending, timeout=FUSION_WINDOW_SECONDS)
    answers = [task.result() for task in running if task.done()]
    running[:] = [task for task in running if not task.done()]
    return answers


async def _answer(engine: Engine, query: Query, private: bool, asker: int | None) -> Answer:
    if query.page > engine.adapter.last_page or not query.text.strip():
        return Answer(engine)
    if not private and (hits := caching.recall(engine, query, asker)):
        return Answer(engine, hits)
    if (state := health.health_of(engine)).is_paused:
        return Answer(engine, error=f"{state.error} It is paused for a while.")
    answer = await _call(engine, query, keep_record=not private)
    if not private:
        caching.remember(engine, query, asker, answer.hits)
    return answer


async def _call(engine: Engine, query: Query, *, keep_record: bool) -> Answer:
    started = time.monotonic()
    try:
        hits = await client.call(engine.adapter, query)
    except EngineError as error:
        if keep_record:
            health.record_failure(engine, error, query.text)
        return Answer(engine, error=str(error))
    if keep_record:
        health.record_answer(engine, time.monotonic() - started)
    return Answer(engine, hits)


async def _announce(engines: Sequence[Engine]) -> None:
    state = hash(tuple((engine.id, health.health_of(engine).is_down) for engine in engines))
    if engines and cache.add(f"engines-used:{state}", True, ANNOUNCE_EVERY_SECONDS):
        await engines_used.asend_robust(sender=None, engines=engines)

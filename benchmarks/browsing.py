"""Simulated members who read real pages, through the actions and jobs that serve real ones."""

import pickle
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from community.models import Member
from kith.celery import app
from kith.jobs import queue
from kith.models import Job
from pages.hits import Hit
from pages.sentences import MAX_CHARACTERS, SentenceModel
from pages.text.extraction import Document, read_html
from profiles.history.actions import Sighting, record_visit

_numbers = count()


@dataclass
class Library:
    """The pages' texts and sentence vectors, each worked out once."""

    sites: Path
    documents: dict[str, Document] = field(default_factory=dict)
    meanings: dict[str, Any] = field(default_factory=dict)
    base_url: str = "https://docs.example"

    @classmethod
    def load(cls, sites: Path, cache: Path | None) -> "Library":
        return (
            cls(sites, *pickle.loads(cache.read_bytes()))
            if cache and cache.exists()
            else cls(sites)
        )

    def save(self, cache: Path) -> None:
        cache.write_bytes(pickle.dumps((self.documents, self.meanings)))

    def address_of(self, path: str) -> str:
        return f"{self.base_url}/{path}"

    def document(self, path: str) -> Document:
        if path not in self.documents:
            self.documents[path] = read_html(
                (self.sites / path).read_bytes(), self.address_of(path)
            )
        return self.documents[path]

    def remember_vectors_of(self, model: SentenceModel) -> None:
        embed = model.embed

        def embed_once(texts: list[str]) -> Any:
            openings = [text[:MAX_CHARACTERS] for text in texts]
            new = [opening for opening in openings if opening not in self.meanings]
            self.meanings.update(zip(new, embed(new), strict=True))
            return np.array([self.meanings[opening] for opening in openings])

        model.embed = embed_once


class Reader:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.member = Member.objects.create(username=f"sample{next(_numbers)}")
        self.page_ids: dict[str, int] = {}
        self._time = datetime(2020, 1, 1, tzinfo=UTC)

    def visit(self, path: str, *, as_new_page: bool = False) -> None:
        document = self.library.document(path)
        url = self.library.address_of(path) + (f"?copy={next(_numbers)}" if as_new_page else "")
        self._time += timedelta(minutes=1)
        sighting = Sighting(Hit.clean(url, document.title), self._time, document.text or " ")
        if page := record_visit(self.member, sighting):
            self.page_ids[path] = page.pk


def run_jobs() -> tuple[float, float]:
    """Returns the milliseconds that the jobs took: by the clock, and of CPU."""
    wall = cpu = 0.0
    while job := queue.lease_next():
        started = time.perf_counter(), time.process_time()
        app.tasks[job.kind](job.pk)
        wall += time.perf_counter() - started[0]
        cpu += time.process_time() - started[1]
    if Job.objects.exclude(error="").exists():
        raise RuntimeError("A job failed.")
    return wall * 1000, cpu * 1000

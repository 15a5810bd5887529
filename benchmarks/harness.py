"""What the benchmarks share: a throwaway installation, and how figures are printed."""

import atexit
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import django
import numpy as np

from kith.database import migrate
from kith.installation import Installation

T = TypeVar("T")


def install(**settings: str) -> Installation:
    """Start Django on an empty installation. Call this before importing any model."""
    folder = tempfile.mkdtemp(prefix="kith-bench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ.update(
        KITH_DATA_DIR=folder,
        KITH_ENGINES="none",
        KITH_MODEL="none",
        KITH_RATE_LIMIT="0",
        DJANGO_SETTINGS_MODULE="kith.settings",
    )
    os.environ.update(settings)
    installation = Installation.locate()
    installation.prepare()
    django.setup()
    migrate()
    return installation


def milliseconds(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    timings = []
    for item in inputs:
        start = time.perf_counter()
        work(item)
        timings.append((time.perf_counter() - start) * 1000)
    return timings


def spread(timings: list[float]) -> str:
    return f"median {np.median(timings):.1f} ms, p95 {np.percentile(timings, 95):.1f} ms"


def report(measure: str, figure: object, target: object = "") -> None:
    shown = f"{figure:.3f}" if isinstance(figure, float) else str(figure)
    print(f"{measure:64} {shown:>28}   {f'target {target}' if target else ''}", flush=True)

"""Runs a parser in a process of its own, for input that could keep it busy for hours."""

import contextlib
import faulthandler
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

TIME_LIMIT_SECONDS = 20
MEMORY_LIMIT_BYTES = 2**30


def run_bounded(generate: Callable[..., Iterator[T]], *arguments: object) -> list[T]:
    """What a module's generator function yields before it ends, fails or reaches a limit."""
    root = str(Path(__file__).parents[2])
    search_path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    # Its errors are dropped, for they would quote the document.
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((generate, arguments, TIME_LIMIT_SECONDS)),
        env=os.environ | {"PYTHONPATH": search_path},
        capture_output=True,
    )
    output, items = io.BytesIO(child.stdout), []
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            items.append(pickle.load(output))
    return items


def _child() -> None:
    generate, arguments, seconds = pickle.load(sys.stdin.buffer)
    # A watchdog that needs neither the interpreter's lock nor a living parent.
    faulthandler.dump_traceback_later(seconds, exit=True)
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    for item in generate(*arguments):
        pickle.dump(item, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _child()

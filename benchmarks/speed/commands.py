"""The `kith` command, from its start to its exit."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.imports import PASSWORD, write_bookmarks
from benchmarks.speed.world import BUSIEST, SLUG, World

LINES = 1000  # In the files that are imported and loaded


def measure(world: World) -> Iterator[tuple[str, float]]:
    """Seconds for each command."""
    with tempfile.TemporaryDirectory() as folder:
        newcomer = f"sample{time.time_ns()}"
        bookmarks = write_bookmarks(Path(folder, "bookmarks.html"), 1, LINES)
        log = Path(folder, "log.jsonl")
        clicks = (
            {"t": time.time(), "member": name, "query": query, "url": hit.url, "title": hit.title}
            for name, query, hit in world.clicks(LINES - 1)
        )
        log.write_text("\n".join(map(json.dumps, clicks)))
        for command in [
            f"token {BUSIEST}",
            f"adduser {newcomer}",
            f"reset-password {newcomer}",
            f"export --member {BUSIEST}",
            "doctor",
            f"backup {folder}/backup",
            f"restore {folder}/backup",
            f"import {bookmarks} --member {newcomer} --no-fetch",
            f"load-log {log} --community {SLUG}",
            f"add-site https://manual.example --community {SLUG}",
        ]:
            name, *arguments = command.split()
            elsewhere = {"KITH_DATA_DIR": f"{folder}/restored"} if name == "restore" else {}
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "kith", name, *arguments],
                env=os.environ | {"KITH_PASSWORD": PASSWORD} | elsewhere,
                stdout=subprocess.DEVNULL,
                check=True,
            )
            yield name, time.perf_counter() - start

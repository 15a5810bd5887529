"""The embedded mode's worker, as a child of the web server."""

import contextlib
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import Any

from kith.signals import job_queued

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2


@contextlib.contextmanager
def supervised_worker() -> Iterator[None]:
    """Keep a worker running. It exits by itself when this process closes its input."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            status = _run_worker(until=stopping)
            if not stopping.wait(RESTART_SECONDS):
                logger.error("The worker ended with status %s. Restarting it.", status)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _run_worker(*, until: threading.Event) -> int:
    with subprocess.Popen(
        # It imports from where we do, and not from whatever folder is current.
        [sys.executable, "-P", "-m", "kith.worker"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,  # So that Ctrl-C reaches only the server
    ) as worker:
        pipe = worker.stdin
        assert pipe is not None
        os.set_blocking(pipe.fileno(), False)  # A worker that hangs must not hold up requests.

        def wake(**_: Any) -> None:
            with contextlib.suppress(OSError, ValueError):  # It has just ended.
                pipe.write(b"!")

        job_queued.connect(wake)
        while worker.poll() is None and not until.wait(1):
            pass
        job_queued.disconnect(wake)
    return worker.returncode

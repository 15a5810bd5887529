"""`kith demo`: a sample community in a throwaway folder, with a small web of its own."""

import argparse
import os
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kith import serving
from kith.installation import DEFAULT_HOST, DEFAULT_PORT, Installation
from kith.signals import server_starting
from search.demo.manuals import NAMES, Manual
from search.demo.web import serve_web


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="kith demo", description=__doc__)
    parser.add_argument("--port", default=DEFAULT_PORT, type=serving.port_number)
    port = parser.parse_args(arguments).port
    model = os.environ.get("KITH_MODEL", "")
    manuals = {path: Manual.at(path) for path in NAMES}
    with tempfile.TemporaryDirectory(prefix="kith-demo-") as folder, serve_web(manuals) as web_url:
        # Settings meant for a real installation must not lead the demo to its data.
        for name in [name for name in os.environ if name.startswith("KITH_")]:
            del os.environ[name]
        os.environ.update(
            KITH_DATA_DIR=folder,
            KITH_ENGINES=f"searxng={web_url}",
            KITH_MODEL=model if model and Path(model).is_dir() else "none",
            KITH_FETCH_NETWORKS="127.0.0.1/32",
            KITH_FETCH_DELAY="0",
        )
        server_starting.connect(partial(_populate, web_url), weak=False)
        serving.serve(Installation.locate(), DEFAULT_HOST, port)


def _populate(web_url: str, say: Callable[[str], None], **_: Any) -> None:
    from search.demo import samples  # Needs the models, so not before Django has started.

    password = samples.populate(web_url)
    threading.Thread(target=samples.send_scouts, daemon=True).start()
    say(f"Sign in as {samples.VISITOR} with the password {password}")
    say(f"Then search for: {', '.join(samples.TO_TRY)}. All is deleted when you stop.")

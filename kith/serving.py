"""`kith serve`: the web server, and in embedded mode the worker as its child."""

import argparse
import contextlib
import signal
import socket
import tempfile
from functools import partial

import django
import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from kith import database, options
from kith.installation import DEFAULT_HOST, DEFAULT_PORT, Installation
from kith.memory import collect_less_often
from kith.signals import server_starting
from kith.supervisor import supervised_worker


def port_number(value: str) -> int:
    if not (value.isdecimal() and int(value) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(value)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="kith serve", description="Serve the portal.")
    parser.add_argument("--host", default=DEFAULT_HOST, help="default: %(default)s")
    parser.add_argument("--port", default=DEFAULT_PORT, type=port_number, help="default: 8000")
    given = parser.parse_args(arguments)
    serve(Installation.locate(), given.host, given.port)


def serve(installation: Installation, host: str, port: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
    installation.prepare()
    installation.read_settings()
    is_scaled = options.is_scaled()
    with contextlib.ExitStack() as stack:
        if not is_scaled:
            stack.enter_context(installation.exclusively())
        listener = stack.enter_context(_listen(host, port))
        port = listener.getsockname()[1]
        # Uploads are private and large, and the system's temporary folder may be in memory.
        scratch = f"{socket.gethostname()}-{port}" if is_scaled else ""
        tempfile.tempdir = str(installation.fresh_scratch_folder(scratch))
        with installation.lock("start"):
            # The settings follow from the address, so Django starts only now.
            installation.record_address(host, port)
            django.setup()
        database.migrate()
        say = partial(print, flush=True)
        server_starting.send(sender=None, say=say)
        database.release_connection()
        server = _web_server()
        say(f"Kith is at {settings.BASE_URL}, with its data in {installation.folder}")
        if is_scaled:
            say("This is scaled mode: background work needs `kith worker` too.")
        else:
            stack.enter_context(supervised_worker())
        say("Press Ctrl-C to stop.")
        with contextlib.suppress(KeyboardInterrupt):
            server.run(sockets=[listener])


def _web_server() -> uvicorn.Server:
    config = uvicorn.Config(
        "kith.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,  # It would hold every query.
        proxy_headers=bool(settings.PROXIES),
        forwarded_allow_ips=[str(network) for network in settings.PROXIES],
        server_header=False,
        timeout_graceful_shutdown=3,
        ws_max_size=4096,
    )
    config.load()
    reverse("health")  # Imports the views now, and not in the first request.
    collect_less_often()
    return uvicorn.Server(config)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --host or --port."
        ) from None

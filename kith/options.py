"""Readers for the KITH_ settings. A malformed value stops start-up and is named."""

import ipaddress
import math
import os
import socket
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

EVERY_INTERFACE = {"0.0.0.0", "::"}


def option(name: str, default: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} is not valid: {error}") from None


def items(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def networks(value: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(item, strict=False) for item in items(value)]


def seconds(value: str) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError("it must be a number of seconds, 0 or more")
    return float(value)


def count(value: str) -> int:
    if not value.isdecimal():
        raise ValueError("it must be a whole number, 0 or more")
    return int(value)


def switch(value: str) -> bool:
    if value.lower() not in {"on", "off"}:
        raise ValueError("it must be on or off")
    return value.lower() == "on"


def origin(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
        raise ValueError("it must look like https://kith.example.org")
    if parts.path.strip("/") or parts.query or parts.username:
        raise ValueError("Kith needs a host name of its own, with no path after it")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def origin_of(host: str, port: int) -> str:
    """The address at which a server that listens on `host` can be reached."""
    if host in EVERY_INTERFACE:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

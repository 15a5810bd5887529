"""Readers for the KITH_ settings. A malformed value stops start-up and is named."""

import contextlib
import ipaddress
import math
import os
import re
import socket
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

EVERY_INTERFACE = {"0.0.0.0", "::"}


def option(name: str, default: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"{name} is not valid: {error}") from None


def is_scaled() -> bool:
    given = [bool(option(name, "", str)) for name in ["KITH_DATABASE_URL", "KITH_REDIS_URL"]]
    if any(given) and not all(given):
        raise ImproperlyConfigured("Scaled mode needs both KITH_DATABASE_URL and KITH_REDIS_URL.")
    if all(given) and not all(map(find_spec, ["psycopg", "psycopg_pool", "redis"])):
        raise ImproperlyConfigured(
            "Scaled mode needs more libraries. In Kith's source folder: pip install '.[scaled]'"
        )
    return all(given)


def postgresql(value: str) -> dict[str, Any]:
    """Django's settings for the database. No error quotes the value, which holds a password."""
    with contextlib.suppress(ValueError):
        if urlsplit(value).scheme in {"postgres", "postgresql"}:
            database: dict[str, Any] = environ.Env.db_url_config(value)
            if database["NAME"]:
                return database
    raise ValueError("it must look like postgresql://user:password@host:5432/database")


def redis(value: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(value)
        has_server = parts.scheme in {"redis", "rediss"} and parts.hostname and parts.port != 0
        if has_server and re.fullmatch(r"/?\d*", parts.path):
            return value
    raise ValueError("it must look like redis://host:6379/0")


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


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in {"127.0.0.1", "localhost", "::1"}

"""Engines as an installation has set them up."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from urllib.parse import unquote

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from pages.engines.adapter import Adapter
from pages.engines.adapters import KINDS

_WITH_CREDENTIALS = re.compile(r"(\w+://)([^/:]*):([^/]*)@(.*)")


@dataclass(frozen=True)
class Engine:
    name: str
    adapter: Adapter
    is_standby: bool = False

    @cached_property
    def id(self) -> str:
        """Follows from the set-up, so a mended engine starts with a clean record."""
        adapter = self.adapter
        set_up = [adapter.label, adapter.base, adapter.username, adapter.key]
        return sha256(repr(set_up).encode()).hexdigest()[:32]


def main_engines(engines: Sequence[Engine]) -> Sequence[Engine]:
    """Those that search the whole web, if any do: a wiki's answer does not make up for them."""
    return [engine for engine in engines if engine.adapter.covers_the_web] or engines


def engines_from_settings() -> list[Engine]:
    return list(_parse(tuple(settings.ENGINES)))


@cache
def _parse(items: tuple[str, ...]) -> list[Engine]:
    if [item.lower() for item in items] == ["none"]:
        return []
    engines = []
    seen: Counter[str] = Counter()
    for number, item in enumerate(items, 1):
        try:
            adapter = _adapter(item)
        except ValueError as error:
            # By its number, for the item itself may hold a key.
            raise ImproperlyConfigured(
                f"KITH_ENGINES is not valid in item {number}. {error}"
            ) from None
        label = adapter.label
        seen[label] += 1
        engines.append(Engine(label if seen[label] == 1 else f"{label} {seen[label]}", adapter))
    return engines


def _adapter(item: str) -> Adapter:
    name, _, value = (part.strip() for part in item.partition("="))
    kind = KINDS.get(name.lower())
    if kind is None:
        raise ValueError(f"It must start with one of {', '.join(KINDS)}. Or write only: none")
    if kind.takes_key:
        return kind(key=value)
    if match := _WITH_CREDENTIALS.fullmatch(value):
        scheme, username, key, rest = match.groups()
        return kind(scheme + rest, unquote(key), unquote(username))
    return kind(value)

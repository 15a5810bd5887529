"""One file for each kind of engine. The file's name is the kind, and it defines `ADAPTER`."""

import pkgutil
from importlib import import_module

from pages.engines.adapter import Adapter

KINDS: dict[str, type[Adapter]] = {
    module.name: import_module(f"{__name__}.{module.name}").ADAPTER
    for module in pkgutil.iter_modules(__path__)
}

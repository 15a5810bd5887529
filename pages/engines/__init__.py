"""Outside search services. Adapters translate; the runner asks them and fuses their answers."""

from pages.engines.adapter import Query
from pages.engines.caching import forget_cached
from pages.engines.configuration import Engine, engines_from_settings
from pages.engines.fusion import Batch, Outcome
from pages.engines.runner import ask, engines_used, probe

__all__ = [
    "Batch",
    "Engine",
    "Outcome",
    "Query",
    "ask",
    "engines_from_settings",
    "engines_used",
    "forget_cached",
    "probe",
]

"""The one client through which Kith fetches pages: guarded, bounded and polite."""

from pages.fetching.client import Fetched, fetch
from pages.fetching.errors import FetchError, HostBusyError, Reason

__all__ = ["FetchError", "Fetched", "HostBusyError", "Reason", "fetch"]

import ctypes
import sys


def release_free_memory() -> None:
    """Call after loading something large: glibc keeps what was freed until it is asked for it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

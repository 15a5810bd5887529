import ctypes
import gc
import sys

YOUNG_OBJECTS = 20_000  # Python's 700 has it collect several times in every request.


def collect_less_often() -> None:
    """Call once the code is imported, which no later collection then has to walk."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def release_free_memory() -> None:
    """Call after loading something large: glibc keeps what was freed until it is asked for it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

import time

from kith.jobs import job
from pages.index import postings

PAUSE_FOR_OTHER_WRITERS = 0.05


@job()
def compact() -> None:
    """Drop even the digests of what was deleted."""
    has_more = postings.compact(begin=True)
    while has_more:
        time.sleep(PAUSE_FOR_OTHER_WRITERS)
        has_more = postings.compact(begin=False)

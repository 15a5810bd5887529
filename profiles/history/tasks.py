from datetime import timedelta

from kith.jobs import PostponedError, job
from pages.fetching import FetchError, HostBusyError
from pages.reading import read
from profiles.history import actions
from profiles.models import Page


@job()
def read_page(page_id: int) -> None:
    page = Page.objects.exclude(reading=Page.Reading.CAPTURED).filter(pk=page_id).first()
    if page is None:
        return
    try:
        document = read(page.address)
    except HostBusyError as busy:
        raise PostponedError(timedelta(seconds=busy.seconds)) from None
    except FetchError:
        actions.store_fetched(page_id, "", "")
    else:
        actions.store_fetched(page_id, document.title, document.text)

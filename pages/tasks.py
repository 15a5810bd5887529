from datetime import timedelta

from kith.jobs import job
from pages import model
from pages.signals import model_arrived


@job(every=timedelta(hours=1))
def download_model() -> None:
    if model.is_wanted() and not model.is_present():
        model.download()
        model_arrived.send(sender=None)

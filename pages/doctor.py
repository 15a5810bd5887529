from collections.abc import Iterator

from django.conf import settings

from kith.doctor import Finding
from pages import model


def sentence_model() -> Iterator[Finding]:
    if not model.is_wanted():
        yield Finding("Model", "It is switched off, so Kith matches by words.")
        return
    try:
        loaded = model.sentence_model()
    except Exception as error:  # The libraries that read its files raise nothing more exact.
        remedy = "Mend its files, or delete the data folder's `models` to download them again."
        yield Finding("Model", f"It does not load ({type(error).__name__}).", remedy)
        return
    if loaded:
        yield Finding("Model", f"{settings.MODEL} is ready.")
    else:
        yield Finding(
            "Model",
            f"{settings.MODEL} is not here, so Kith matches by words.",
            "The worker downloads it from Hugging Face. If it cannot, set KITH_MODEL to a folder "
            "that holds the model, or to none.",
        )

"""The installation's sentence model, which may be switched off or still on its way."""

import threading
from pathlib import Path

from django.conf import settings

from kith.memory import release_free_memory
from pages.sentences import TOKENIZER_FILE, WEIGHTS_FILE, SentenceModel

_FILES = [TOKENIZER_FILE, WEIGHTS_FILE]
_loading = threading.Lock()
_loaded: dict[tuple[str, Path], SentenceModel] = {}


def sentence_model() -> SentenceModel | None:
    """The model, or None while Kith has to match by words alone."""
    key = settings.MODEL, settings.DATA_DIR
    if key not in _loaded and is_present():
        with _loading:
            if key not in _loaded:
                _loaded[key] = SentenceModel(_folder())
                release_free_memory()
    return _loaded.get(key)


def is_wanted() -> bool:
    return settings.MODEL.lower() != "none"


def is_present() -> bool:
    return is_wanted() and all((_folder() / name).exists() for name in _FILES)


def download() -> None:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    snapshot_download(settings.MODEL, allow_patterns=_FILES, local_dir=_folder())


def _folder() -> Path:
    given = Path(settings.MODEL).expanduser()
    return given if given.is_dir() else settings.DATA_DIR / "models" / settings.MODEL

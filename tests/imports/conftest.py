import pytest


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    """The folder in which files wait, empty for each test."""
    settings.DATA_DIR = tmp_path
    return lambda: [path for path in tmp_path.glob("imports/**/*") if path.suffix != ".lock"]

import pytest

from tests.access.world import World


@pytest.fixture
def world(db, engine, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.RATE_LIMIT = 0
    engine.load(None, [("https://example.org/web", "From the web", "About bees.")])
    return World()

import pytest

from tests.scouting.support import Web


@pytest.fixture
def web(site):
    return Web(site)

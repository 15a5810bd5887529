import copy

import pytest

from profiles.agents.constants import CONSTANTS


@pytest.fixture
def hurry():
    """Changes the agents' constants for one test, so that a whole life fits in a few pages."""
    usual = copy.copy(vars(CONSTANTS))
    yield lambda **constants: vars(CONSTANTS).update(constants)
    vars(CONSTANTS).update(usual)

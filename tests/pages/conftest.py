import time
from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.fixture
def clock(monkeypatch):
    """`clock(seconds)` moves the time on."""

    def advance(seconds):
        stamp, now = time.time, timezone.now
        monkeypatch.setattr(time, "time", lambda: stamp() + seconds)
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(seconds=seconds))

    return advance

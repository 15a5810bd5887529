"""A long import leaves SQLite's write lock free for most of the time that others want it."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest
from django.db import connection

from profiles.imports import pace


@pytest.mark.embedded
@pytest.mark.django_db(transaction=True)
def test_long_work_shortens_its_turns_and_pauses_once_someone_else_writes(monkeypatch):
    held, pauses = 0.02, []
    monkeypatch.setattr(pace.time, "perf_counter", count(step=held).__next__)
    monkeypatch.setattr(pace.time, "sleep", pauses.append)
    work = pace.Pace(member_id=1)

    def take_turns():
        for _ in range(6):
            with work.turn():
                pass

    take_turns()
    assert (work.size, pauses[-1] < held) == (pace.LARGEST_BATCH, True)

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other, other:
        other.execute("INSERT INTO django_session VALUES ('key', '', '2020-01-01')")
    take_turns()
    assert (work.size, pauses[-1] > held) == (pace.SMALLEST_BATCH, True)

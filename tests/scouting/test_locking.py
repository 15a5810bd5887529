"""On PostgreSQL, two transactions that took their locks in different orders could deadlock."""

import pytest
from django.db import connection

from community.models import Member
from kith import database
from profiles.interests import actions as interests
from profiles.scouting import actions, outside, sending
from profiles.scouting.trips import Trip


def deliver(find):
    scouts = find.interest.scouts.filter(kind=find.kind)
    Trip(scouts.get()).deliver()


@pytest.mark.parametrize(
    "change",
    [
        actions.follow,
        actions.save,
        actions.dismiss,
        deliver,
        lambda find: sending.scout_now(find.interest),
        lambda find: outside.switch(find.member, on=False),
        lambda find: interests.forget_interest(find.interest, with_pages=True),
    ],
)
def test_the_member_is_locked_before_anything_else(ada, web, monkeypatch, change):
    web.stock(ada, "bees", finds=1, pages=4)
    find, taken = ada.member.finds.get(), []

    def note_locks(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) or "FOR UPDATE" in sql:
            taken.append(sql)
        return execute(sql, *rest)

    monkeypatch.setattr(database, "lock", lambda *row: taken.append(row))
    with connection.execute_wrapper(note_locks):
        change(find)

    assert taken[0] == (Member, ada.pk)

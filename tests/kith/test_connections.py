import pytest
from django.db import connections

from kith.models import Event


@pytest.mark.embedded
@pytest.mark.django_db(transaction=True)
def test_a_reused_connection_sees_what_was_written_since_a_half_read_query():
    Event.objects.bulk_create(Event(topic="old") for _ in range(5))
    earlier, later = (connections.create_connection("default") for _ in range(2))
    half_read = earlier.cursor()
    half_read.execute("SELECT id FROM kith_event")
    half_read.fetchone()
    reused = earlier.connection
    earlier.close()
    Event.objects.create(topic="new")

    with later.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM kith_event")
        assert (later.connection, cursor.fetchone()) == (reused, (6,))
    later.close()

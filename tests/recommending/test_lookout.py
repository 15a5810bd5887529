from django.db import connection
from django.test.utils import CaptureQueriesContext

from community.recommending import Lookout
from kith.live.watch import sharing_reads
from kith.models import Event
from tests.recommending.acts import promoted, searches
from tests.support.cast import enrol
from tests.support.jobs import run_jobs


def has_noticed(lookout):
    return any(
        lookout.notices(event.ids) for event in Event.objects.filter(topic__in=lookout.topics)
    )


def test_a_page_notices_a_link_that_has_one_of_its_words(ada, ben):
    texts = ["cheap apartment", "trento", "weather in Rome"]
    lookouts = [Lookout(ben.membership, text) for text in texts]

    searches(ada, "apartments", "flats", title="Living in Trento")

    assert list(map(has_noticed, lookouts)) == [True, True, False]


def test_a_page_notices_a_link_by_meaning_as_soon_as_it_can_be_promoted(model, ada, ben):
    near, far = (Lookout(ben.membership, t) for t in ["affordable rental housing", "git rebase"])
    searches(ada, "cheap apartments to rent", "flats")
    assert not has_noticed(near)

    run_jobs()

    assert promoted(ben, "affordable rental housing") == ["flats"]
    assert has_noticed(near)
    assert not has_noticed(far)


def test_embedding_an_old_link_wakes_no_page(model, ada, ben):
    searches(ada, "cheap apartments to rent", "flats", days_ago=1)

    run_jobs()

    assert not has_noticed(Lookout(ben.membership, "affordable rental housing"))


def test_many_pages_share_one_read(ada, ben):
    lookouts = [Lookout(ben.membership, f"subject {number}") for number in range(20)]
    searches(ada, "7", "seven")
    [event] = Event.objects.filter(topic__in=lookouts[0].topics)

    with CaptureQueriesContext(connection) as queries, sharing_reads():
        noticing = [lookout for lookout in lookouts if lookout.notices(event.ids)]

    assert (noticing, len(queries)) == ([lookouts[7]], 1)


def test_an_unnamed_open_wakes_no_page_until_three_members_have_opened_the_link(model, lab, ben):
    lookout = Lookout(ben.membership, "apartments")
    noticed = []

    for name in "one", "two", "three":
        searches(enrol(name, lab, "anonymous"), "apartments", "flats")
        run_jobs()
        noticed.append(has_noticed(lookout))

    assert noticed == [False, False, True]

from datetime import timedelta

from django.utils import timezone

from community.models import Search
from kith.prepared import Prepared
from tests.recommending.acts import searches


@Prepared
def matching(member_id, **which):
    found = Search.objects.filter(member=member_id, **which).order_by("pk")
    return found.values_list("pk", "text", "at", "is_shared")


@Prepared
def with_community(member_id):
    return Search.objects.filter(member=member_id).select_related("membership__community")


def test_a_prepared_query_answers_as_its_queryset_does_whatever_the_arguments(ada, ben):
    texts = ["bees", "100% \"honey\" 'wax'", "пчёлы", "42"]
    ids = [searches(ada, text, days_ago=age).pk for age, text in enumerate(texts)]
    searches(ben, "bees")
    lookups = [
        *({"pk__in": ids[:count]} for count in range(5)),
        *({"text__in": texts[start:]} for start in range(4)),
        *({"text": text} for text in texts),
        *({"at__gt": timezone.now() - timedelta(hours=hours)} for hours in (1, 30)),
    ]

    for member in ada.member, ben.member:
        for which in lookups:
            expected = matching.queryset(member.pk, **which)
            assert list(map(tuple, matching(member.pk, **which))) == list(expected)


def test_an_instance_is_as_good_as_one_from_the_orm(ada, ben, django_assert_num_queries):
    search = searches(ada, "bees")

    with django_assert_num_queries(1):
        found = with_community.first(ada.pk)
        community = found.membership.community

    assert (found, found.at, found.member) == (search, search.at, ada.member)
    assert community.name == search.membership.community.name
    assert with_community.first(ben.member.pk) is None

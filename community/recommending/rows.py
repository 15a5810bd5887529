"""What the index reads, in the shapes that `Memory` takes. `which` are lookups that select rows."""

from datetime import datetime
from typing import Any

from django.db.models import FloatField, Func, Q, QuerySet

from community.models import Link, Open, Recommendation, Search
from community.models.rules import Change
from kith.prepared import Prepared


class _InDays(Func):
    """Since 1970. Making a `datetime` of every row would double the time that loading takes."""

    template = "(EXTRACT(EPOCH FROM %(expressions)s)::float / 86400)"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "(julianday(%(expressions)s) - julianday('1970-01-01'))"
        return self.as_sql(compiler, connection, template=template, **context)


@Prepared
def journal(community_id: int, first: int) -> QuerySet[Change, Any]:
    entries = Change.objects.filter(community=community_id, pk__gte=first).order_by("pk")
    return entries.values_list("pk", "stamp", "links", "evidence", "searches")


@Prepared
def links(**which: Any) -> QuerySet[Link, Any]:
    return Link.objects.recommendable().filter(**which).values_list("pk", "title")


@Prepared
def pins(**which: Any) -> QuerySet[Link, Any]:
    pinned = Link.objects.recommendable().filter(pins__isnull=False, **which)
    return pinned.values_list("pk", "pins__words")


@Prepared
def centres(model: str, **which: Any) -> QuerySet[Link, Any]:
    embedded = Link.objects.recommendable().filter(meaning__model=model, **which)
    return embedded.values_list("pk", "meaning__centre")


@Prepared
def searches(**which: Any) -> QuerySet[Search, Any]:
    found = Search.objects.filter(**which)
    return found.values_list("pk", "membership", "text", _InDays("at"), "is_shared", "member")


@Prepared
def opens(**which: Any) -> QuerySet[Open, Any]:
    return Open.objects.filter(**which).values_list(
        "pk", "search", "link", "membership", "note", _InDays("at"), "is_named", "is_share"
    )


@Prepared
def shown(since: datetime, **which: Any) -> QuerySet[Recommendation, Any]:
    counting = Q(search__at__gt=since) | Q(is_useful__isnull=False)
    found = Recommendation.objects.filter(counting, **which)
    return found.values_list("search", "link", "providers", "is_opened", "is_useful")

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from community.models import Search
from community.signals import forgetting_searches
from pages.engines import forget_cached


@receiver(forgetting_searches)
def forget_the_engines_answers(searches: QuerySet[Search], **_: Any) -> None:
    for text in searches.values_list("text", flat=True).distinct():
        forget_cached(text)

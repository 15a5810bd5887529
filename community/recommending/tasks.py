from datetime import timedelta

from django.conf import settings
from django.db import transaction

from community.models import Community, Link
from community.models.rules import Change, Lesson
from community.recommending import changes
from kith.bulk import batches
from kith.database import lock
from kith.jobs import job
from pages.model import is_present, sentence_model

JOURNAL_LENGTH = 10_000  # A process that is further behind reads everything again.


@job()
def learn(community_id: int) -> None:
    # Imported here, so that pandas and mlxtend load only where there is something to mine.
    from community.recommending.learning import learn_some

    model = sentence_model()
    if learn_some(community_id, model.embed if model else None):
        changes.queue_learning(community_id, bulk=True)


@job(every=timedelta(hours=1))
def catch_up() -> None:
    """Embed what has no vectors from the present model, and trim the journals."""
    for community_id in Community.objects.values_list("pk", flat=True):
        if is_present():
            _relearn_unembedded(community_id)
        if Lesson.objects.filter(community=community_id).exists():
            changes.queue_learning(community_id, bulk=True)
        journal = Change.objects.filter(community=community_id)
        old = journal.order_by("-pk").values("pk")[JOURNAL_LENGTH : JOURNAL_LENGTH + 1]
        journal.filter(pk__lte=old).delete()


def _relearn_unembedded(community_id: int) -> None:
    links = Link.objects.recommendable().filter(community=community_id, lesson=None)
    ids = list(links.exclude(meaning__model=settings.MODEL).values_list("pk", flat=True))
    for batch in batches(ids, 500):
        with transaction.atomic():
            lock(Community, community_id)
            left = list(Link.objects.filter(pk__in=batch).values_list("pk", flat=True))
            changes.relearn(community_id, left, bulk=True)

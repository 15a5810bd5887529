"""Which engines a community searches with, who is told when they fail, and what they can spare."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from community.actions.notices import notify
from community.models import Community, Member
from community.models.engines import AddedEngine, EngineSchedule
from kith.prepared import Prepared
from pages.engines import Engine, Query, engines_from_settings, engines_used, probe
from pages.engines.configuration import main_engines
from pages.engines.health import health_of
from pages.hits import Hit

# How long background searches leave an engine alone after each of these.
REST_AFTER_USE = timedelta(minutes=1)
REST_AFTER_FAILURE = timedelta(minutes=30)
REST_AFTER_PAID_SEARCH = timedelta(hours=1)

BETWEEN_ALERTS = timedelta(hours=6)
ALERT = "Web search is down: no engine is answering. See Engines in the administration for why."


def engines_for(community: Community | None) -> list[Engine]:
    added = _added_for(community.pk if community else 0)
    return engines_from_settings() + [row.as_engine() for row in added]


@Prepared
def _added_for(community_id: int) -> QuerySet[AddedEngine]:
    wanted = Q(is_for_everyone=True) | Q(communities=community_id)
    return AddedEngine.objects.filter(wanted).distinct()


def search_if_spare(community: Community | None, query: Query) -> list[Hit] | None:
    """Hits, which may be stored, from one engine that members are not using. None if all are busy.

    For background jobs. Call it outside any transaction.
    """
    for engine in sorted(engines_for(community), key=lambda item: not item.adapter.covers_the_web):
        if engine.is_standby or not engine.adapter.may_store or health_of(engine).is_paused:
            continue
        rest = REST_AFTER_PAID_SEARCH if engine.adapter.is_metered else REST_AFTER_USE
        if _claim(engine, "spare_from", rest):
            answer = async_to_sync(probe)(engine, query)
            if not answer.error:
                return list(answer.hits)
            _keep_for_members(engine, REST_AFTER_FAILURE)
    return None


@receiver(engines_used)
@transaction.atomic
def note_use(engines: Sequence[Engine], **_: Any) -> None:
    for engine in engines:
        _keep_for_members(engine, REST_AFTER_FAILURE if health_of(engine).error else REST_AFTER_USE)
    main = main_engines(engines)
    is_down = all(health_of(engine).is_down for engine in main)
    if is_down and _claim(main[0], "next_alert_from", BETWEEN_ALERTS):
        administrators = Member.objects.filter(is_active=True, is_superuser=True)
        for administrator in administrators.exclude(notices__text=ALERT):
            notify(administrator, ALERT)


def _keep_for_members(engine: Engine, rest: timedelta) -> None:
    until = timezone.now() + rest
    EngineSchedule.objects.get_or_create(pk=engine.id)
    EngineSchedule.objects.filter(pk=engine.id, spare_from__lt=until).update(spare_from=until)


def _claim(engine: Engine, moment: str, then_wait: timedelta) -> bool:
    """If that moment of the schedule has come, move it on. Only one of many callers succeeds."""
    EngineSchedule.objects.get_or_create(pk=engine.id)
    now = timezone.now()
    due = EngineSchedule.objects.filter(pk=engine.id, **{f"{moment}__lte": now})
    return bool(due.update(**{moment: now + then_wait}))

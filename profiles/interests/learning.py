"""The agents' turn in the worker: read the state, think without a lock, then write it at once.

Whatever else changes the state raises `Profile.version`. A turn that was overtaken in this way
is thrown away and taken again, so it can never undo an edit or bring back a forgotten page.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from community.models import Member
from kith import database, live
from kith.jobs import PostponedError
from kith.prepared import Prepared
from pages.clustering.constants import CONSTANTS as CLUSTERING
from profiles.agents import labels, lifecycle, review
from profiles.agents.constants import CONSTANTS
from profiles.agents.society import Society
from profiles.agents.state import Act, Agent
from profiles.interests import queries, storage
from profiles.interests.queueing import queue_bulk_turn
from profiles.interests.scoring import vector_of
from profiles.models import Page
from profiles.models.interests import Interest, LogEntry, Placement, Profile, View

# About half a second's work with the model, which is the longest that a live visit can wait.
VIEWS_PER_TURN = 20
# A fetch that never ends must not hold up later visits. Its page is then placed by its title.
PATIENCE = timedelta(minutes=10)
LOG_LENGTH = 200

_PLACEMENT = "visit__page__placement"


class _Queued(NamedTuple):
    pk: int
    page_id: int
    is_known: bool
    clock: int | None = None  # For a live visit, the next tick


@dataclass
class Turn:
    profile: Profile
    society: Society
    seen: dict[int, int] = field(default_factory=dict)  # The clock given to each view
    read_at: dict[int, datetime | None] = field(default_factory=dict)  # For each page digested

    @classmethod
    def begin(cls, profile: Profile) -> "Turn":
        return cls(profile, storage.load(profile))

    def watch(self, views: list[_Queued]) -> None:
        society = self.society
        society.pages(view.page_id for view in views if view.is_known)
        texts = self._texts([view.page_id for view in views if not view.is_known])
        for view in views:
            if view.clock is None:
                society.present += 1
            society.clock = self.seen[view.pk] = (
                society.present if view.clock is None else view.clock
            )
            if view.page_id in texts:
                society.admit(view.page_id, vector_of(*texts.pop(view.page_id)))
            for page in society.pages([view.page_id]):
                lifecycle.live_through(society, page)

    def reread(self, page_ids: list[int]) -> None:
        texts = self._texts(page_ids)
        for page in self.society.pages(texts):
            lifecycle.reread(self.society, page, vector_of(*texts[page.page_id]))

    def finish(self) -> None:
        society, member_id = self.society, self.profile.pk
        lifecycle.settle(society)
        descriptions = {
            agent: _describe(society, agent)
            for agent in society.agents
            if agent in society.reshaped
        }
        with transaction.atomic():
            database.lock(Member, member_id)
            unchanged = Profile.objects.filter(pk=member_id, version=self.profile.version)
            if not unchanged.update(
                version=self.profile.version + 1,
                clock=society.present,
                unreviewed=society.unreviewed,
                corpus=bytes(society.corpus),
            ):
                raise PostponedError
            storage.save(member_id, society)
            for agent, (title, words) in descriptions.items():
                Interest.objects.filter(pk=agent.id).update(title=title, words=words)
            for pk, clock in self.seen.items():
                View.objects.filter(pk=pk).update(stage=View.Stage.SEEN, clock=clock)
            if self.read_at:
                self._note_outdated_vectors()
            if society.unreviewed < len(self.seen):  # Once for each review is often enough.
                _trim_log(member_id)
            live.publish(queries.topic(member_id))

    def _texts(self, page_ids: list[int]) -> dict[int, tuple[str, str]]:
        if not page_ids:
            return {}
        rows = _openings(page_ids)
        self.read_at |= {pk: read_at for pk, read_at, _, _ in rows}
        return {pk: (title, text or "") for pk, _, title, text in rows}

    def _note_outdated_vectors(self) -> None:
        """A page may have been read again while the agents were working on its old text."""
        for pk, read_at, was_outdated in _freshness(list(self.read_at)):
            is_outdated = read_at != self.read_at[pk]
            if is_outdated != was_outdated:
                Placement.objects.filter(pk=pk).update(is_outdated=is_outdated)
            if is_outdated:
                queue_bulk_turn(self.profile.pk)


def follow_live_visits(profile: Profile) -> bool:
    """Take a turn on the visits that are ready, in order. Returns whether more are."""
    overdue = timezone.now() - PATIENCE
    ready = takewhile(
        lambda row: row[3] != Page.Reading.WAITING or row[4] < overdue, _next_live_views(profile.pk)
    )
    views = [_Queued(pk, page_id, bool(placement)) for pk, page_id, placement, _, _ in ready]
    turn = Turn.begin(profile)
    turn.watch(views)
    if not views:  # The member may have made an edit.
        lifecycle.settle(turn.society)
    if views or turn.society.changed_agents or turn.society.departed:
        turn.finish()
    return len(views) == VIEWS_PER_TURN


def work_off_backlog(profile: Profile) -> bool:
    """Take a turn on changed pages, or else on the imported past. Returns whether there was any."""
    outdated = Placement.objects.filter(member=profile.pk, is_outdated=True)
    past = View.objects.filter(member=profile.pk, stage=View.Stage.PAST).order_by("clock")
    if page_ids := list(outdated.values_list("pk", flat=True)[:VIEWS_PER_TURN]):
        turn = Turn.begin(profile)
        turn.reread(page_ids)
    elif rows := list(past.values_list("pk", "visit__page", _PLACEMENT, "clock")[:VIEWS_PER_TURN]):
        turn = Turn.begin(profile)
        society = turn.society
        society.unreviewed = 0
        turn.watch([_Queued(pk, page, bool(placed), clock) for pk, page, placed, clock in rows])
        if society.unreviewed:
            review.review(society)
        society.unreviewed = profile.unreviewed
        society.deeds = [deed for deed in society.deeds if deed.act != Act.PLACED]
    else:
        return False
    turn.finish()
    return True


@Prepared
def _next_live_views(member_id: int) -> QuerySet[View, Any]:
    queued = View.objects.filter(member=member_id, stage=View.Stage.LIVE).order_by("pk")
    rows = queued.values_list("pk", "visit__page", _PLACEMENT, "visit__page__reading", "queued_at")
    return rows[:VIEWS_PER_TURN]


@Prepared
def _openings(page_ids: list[int]) -> QuerySet[Page, Any]:
    opening = Left("content__text", CLUSTERING.characters_read)
    return Page.objects.filter(pk__in=page_ids).values_list("pk", "read_at", "title", opening)


@Prepared
def _freshness(page_ids: list[int]) -> QuerySet[Placement, Any]:
    placements = Placement.objects.filter(pk__in=page_ids)
    return placements.values_list("pk", "page__read_at", "is_outdated")


def _describe(society: Society, agent: Agent) -> labels.Description:
    page_ids = [page.page_id for page in labels.sample(society, agent)]
    opening = Left("content__text", CONSTANTS.characters_for_label)
    rows = Page.objects.filter(pk__in=page_ids).order_by("pk").values_list("title", opening)
    pages = [labels.Excerpt(title, text or "") for title, text in rows]
    return labels.describe(pages, labels.distinction(society, agent), is_top=not agent.parent)


def _trim_log(member_id: int) -> None:
    log = LogEntry.objects.filter(member=member_id)
    log.filter(pk__lte=log.order_by("-pk").values("pk")[LOG_LENGTH : LOG_LENGTH + 1]).delete()

"""Loading a member's agents from the database, and writing back what they changed."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from kith.prepared import Prepared, Row
from pages.clustering.corpus import Corpus
from pages.clustering.vectors import Vector
from profiles.agents import state
from profiles.agents.society import Society
from profiles.agents.state import Agent, Reading
from profiles.models.interests import Interest, LogEntry, Placement, Profile, View

# Fields that an Agent and an Interest have in common
_EARNED = ["attention", "rewards", "is_resting", "kind", "wins", "wins_when_examined"]
_CHOSEN = ["is_pinned", "is_muted", "is_curated", "is_indivisible"]
_AGENT = ["id", "parent_id", "centroid", *_EARNED, *_CHOSEN]
_READING = ["pk", "vector", "first_view", "attention", "interest", "reason"]


class DatabaseArchive:
    def __init__(self, member_id: int, agents: dict[int, Agent]) -> None:
        self._member_id = member_id
        self._agents = agents

    def trail(self, after: int, until: int) -> list[state.View]:
        return [
            state.View(clock, page_id, self._agents.get(holder_id))
            for clock, page_id, holder_id in _trail(self._member_id, after, until)
        ]

    def readings(self, page_ids: list[int]) -> list[Reading]:
        return self._read(_readings(page_ids))

    def held_by(self, agent: Agent, limit: int) -> list[Reading]:
        held = Placement.objects.filter(interest=agent.id).order_by("-attention")
        return self._read(held.values_list(*_READING)[:limit])

    def _read(self, rows: Iterable[Row]) -> list[Reading]:
        return [
            Reading(pk, Vector.from_bytes(vector), first, attention, self._agents.get(holder), why)
            for pk, vector, first, attention, holder, why in rows
        ]


@Prepared
def _trail(member_id: int, after: int, until: int) -> QuerySet[View, Any]:
    views = View.objects.seen(member_id).filter(clock__gt=after, clock__lte=until)
    holder = "visit__page__placement__interest"
    return views.order_by("clock", "pk").values_list("clock", "visit__page", holder)


@Prepared
def _readings(page_ids: list[int]) -> QuerySet[Placement, Any]:
    return Placement.objects.filter(pk__in=page_ids).values_list(*_READING)


@Prepared
def _agents(member_id: int) -> QuerySet[Interest, Any]:
    return Interest.objects.filter(member=member_id).order_by("pk").values_list(*_AGENT)


def load(profile: Profile) -> Society:
    agents, parent_ids = {}, {}
    for row in _agents(profile.pk):
        fields = dict(zip(_AGENT, row, strict=True))
        fields["is_indivisible"] |= fields.pop("is_muted")  # Or a part would escape the muting.
        parent_ids[fields["id"]], centroid = fields.pop("parent_id"), fields.pop("centroid")
        agents[fields["id"]] = Agent(
            **fields, centroid=Vector.from_bytes(centroid) if centroid else None
        )
    for pk, agent in agents.items():
        agent.parent = agents.get(parent_ids[pk])
    return Society(
        DatabaseArchive(profile.pk, agents),
        Corpus.from_bytes(profile.corpus),
        list(agents.values()),
        present=profile.clock,
        clock=profile.clock,
        unreviewed=profile.unreviewed,
    )


def save(member_id: int, society: Society) -> None:
    """Call this in a transaction, having made sure that nothing changed since `load`."""
    _save_agents(member_id, [agent for agent in society.agents if agent in society.changed_agents])
    departed = [agent for agent in society.departed if agent.id]
    for agent in departed:
        if heir := agent.successor:
            Placement.objects.filter(interest=agent.id).update(interest=heir.id)
    if departed:
        Interest.objects.filter(pk__in=[agent.id for agent in departed]).delete()
    _save_pages(member_id, society.changed_pages)
    LogEntry.objects.bulk_create(
        LogEntry(member_id=member_id, act=act, interest_id=_id(agent), page_id=page_id)
        for act, agent, page_id in society.deeds
        if not (agent and agent.is_gone)
    )


def _save_agents(member_id: int, agents: list[Agent]) -> None:
    def row(agent: Agent) -> Interest:
        return Interest(
            pk=agent.id,
            member_id=member_id,
            parent_id=_id(agent.parent),
            head_id=agent.head.id if agent.parent else None,
            centroid=bytes(agent.centroid or b""),
            **{name: getattr(agent, name) for name in _EARNED},
        )

    for agent in agents:
        if not agent.id:
            agent.id = Interest.objects.create(member_id=member_id).pk
    Interest.objects.bulk_create(
        map(row, agents),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["parent", "head", "centroid", *_EARNED],
    )


def _save_pages(member_id: int, pages: Iterable[Reading]) -> None:
    Placement.objects.bulk_create(
        (
            Placement(
                page_id=page.page_id,
                member_id=member_id,
                interest_id=_id(page.holder),
                reason=page.reason,
                first_view=page.first_view,
                attention=page.attention,
                vector=bytes(page.vector),
            )
            for page in pages
        ),
        update_conflicts=True,
        unique_fields=["page"],
        update_fields=["interest", "reason", "first_view", "attention", "vector"],
    )


def _id(agent: Agent | None) -> int | None:
    return agent.id if agent else None

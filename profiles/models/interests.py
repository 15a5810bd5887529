"""The stored state of a member's interest agents. Privacy rule 1: it is that member's alone."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from community.models import Member
from pages.hits import Hit
from profiles.agents import wealth
from profiles.agents.state import Act, Kind, Reason
from profiles.models.history import Page, Visit

MAX_NAME_LENGTH = 80


class Profile(models.Model):
    """What all of a member's agents have in common."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="profile")
    # Raised by every change, so that a job can tell that it worked from an outdated state.
    version = models.BigIntegerField(default=0)
    clock = models.IntegerField(default=0)  # Time is counted in live views.
    unreviewed = models.IntegerField(default=0)
    breaks_ties = models.BooleanField(default=True)
    corpus = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"Profile {self.pk}"


class InterestQuerySet(models.QuerySet["Interest"]):
    def at_work(self) -> "InterestQuerySet":
        """The top-level interests that may act for their member: neither resting nor muted."""
        return self.filter(parent=None, is_resting=False, is_muted=False)


class Interest(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="interests")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    # The top-level interest that it is part of, if it is not one itself.
    head = models.ForeignKey("self", models.CASCADE, null=True, related_name="staff")

    # See profiles.agents.state.Agent.
    attention = models.FloatField(default=wealth.NOTHING)
    rewards = models.FloatField(default=wealth.NOTHING)
    is_resting = models.BooleanField(default=False)
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    wins = models.IntegerField(default=0)
    wins_when_examined = models.IntegerField(default=0)

    # The member's choices
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    is_pinned = models.BooleanField(default=False)
    is_muted = models.BooleanField(default=False)
    is_curated = models.BooleanField(default=False)
    is_indivisible = models.BooleanField(default=False)

    # Derived from its pages. See profiles.interests.erasing for when one of them is forgotten.
    title = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    words = models.JSONField(default=list)
    centroid = models.BinaryField(default=b"")

    objects = InterestQuerySet.as_manager()

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("interests:detail", args=[self.pk])

    @property
    def label(self) -> str:
        return self.name or self.title or "Unnamed interest"

    def wealth_at(self, clock: int) -> float:
        return wealth.worth(wealth.total([self.attention, self.rewards]), clock)


class Placement(models.Model):
    """A page that the agents have seen, and the most specific interest that holds it."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="placement")
    member = models.ForeignKey(Member, models.CASCADE, related_name="placements", db_index=False)
    interest = models.ForeignKey(
        Interest, models.SET_NULL, null=True, related_name="placements", db_index=False
    )
    reason = models.CharField(max_length=10, choices=[(why.value, why.value) for why in Reason])
    first_view = models.IntegerField()
    attention = models.FloatField()
    is_outdated = models.BooleanField(default=False)  # The vector is not of the page's text.
    vector = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["interest", "-attention"]),
            models.Index(fields=["member", "is_outdated"]),
        ]

    def __str__(self) -> str:
        return f"Placement of page {self.pk}"

    @property
    def hit(self) -> Hit:
        return Hit(self.page.address, self.page.title)


class ViewQuerySet(models.QuerySet["View"]):
    def seen(self, member_id: int) -> "ViewQuerySet":
        return self.filter(member=member_id, stage=View.Stage.SEEN)


class View(models.Model):
    """A visit's place in the agents' queue, and then in their time."""

    class Stage(models.IntegerChoices):
        LIVE = 0
        PAST = 1
        SEEN = 2

    visit = models.OneToOneField(Visit, models.CASCADE, primary_key=True, related_name="view")
    member = models.ForeignKey(Member, models.CASCADE, related_name="views", db_index=False)
    stage = models.SmallIntegerField(choices=Stage)
    clock = models.IntegerField(default=0)  # A live visit is given its time when it is seen.
    queued_at = models.DateTimeField(default=timezone.now)

    objects = ViewQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["member", "stage", "clock"])]

    def __str__(self) -> str:
        return f"View of visit {self.pk}"


class LogEntry(models.Model):
    """Something that the agents did. It holds no text, so it forgets with what it points to."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="agent_log")
    act = models.CharField(max_length=12, choices=[(act.value, act.value) for act in Act])
    interest = models.ForeignKey(Interest, models.CASCADE, null=True, related_name="log")
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.act

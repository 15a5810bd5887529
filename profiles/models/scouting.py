"""A member's scouts and what they found. Privacy rule 1: all of it is that member's alone."""

from django.db import models
from django.utils import timezone

from community.models import Member, Membership
from pages.addresses import KEY_LENGTH
from pages.hits import MAX_SNIPPET_LENGTH, MAX_TITLE_LENGTH, Hit
from pages.models import Addressed
from profiles.agents.scouting import Kind, Record
from profiles.models.history import Page
from profiles.models.interests import Interest


class Scouting(models.Model):
    """A member's choices about scouts, and what is spent of today's budget."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="scouting")
    goes_outside = models.BooleanField(default=False)  # Privacy rule 10
    atom_digest = models.CharField(max_length=64, blank=True, db_index=True)
    day = models.DateField(null=True)
    trips_that_day = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"Scouting of member {self.pk}"


class Roster(models.Model):
    """When an interest next sends scouts."""

    interest = models.OneToOneField(
        Interest, models.CASCADE, primary_key=True, related_name="roster"
    )
    due_at = models.DateTimeField(db_index=True)
    # The interest's attention when its finds last earned it something. Only a view raises that.
    paid_at_attention = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Roster of interest {self.pk}"


class ScoutQuerySet(models.QuerySet["Scout"]):
    def out(self) -> "ScoutQuerySet":
        return self.filter(out_until__gt=timezone.now())

    def recall(self) -> None:
        """End their trips, so that they deliver nothing more, and wipe what they remember."""
        self.update(out_until=None, memory={})


class Scout(models.Model):
    """One interest's scout of one kind."""

    interest = models.ForeignKey(Interest, models.CASCADE, related_name="scouts", db_index=False)
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    # Empty at home. It also tells one trip from the next.
    out_until = models.DateTimeField(null=True)
    fetches = models.IntegerField(default=0)  # On this trip
    memory = models.JSONField(default=dict)  # See profiles.agents.frontier.Frontier.

    trips = models.IntegerField(default=0)
    brought = models.IntegerField(default=0)
    followed = models.IntegerField(default=0)
    dismissed = models.IntegerField(default=0)

    objects = ScoutQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["interest", "kind"], name="one_scout_each")]

    def __str__(self) -> str:
        return f"Scout {self.pk}"

    @property
    def record(self) -> Record:
        return Record(self.trips, self.brought, self.followed, self.dismissed)

    @property
    def is_out(self) -> bool:
        return self.out_until is not None and self.out_until > timezone.now()


class Find(Addressed):
    member = models.ForeignKey(Member, models.CASCADE, related_name="finds", db_index=False)
    interest = models.ForeignKey(Interest, models.CASCADE, related_name="finds")
    snippet = models.CharField(max_length=MAX_SNIPPET_LENGTH, blank=True)
    found_at = models.DateTimeField(default=timezone.now)
    is_followed = models.BooleanField(default=False)  # Opened, saved or shared

    # How it was found
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    origin = models.ForeignKey(Page, models.CASCADE, null=True, related_name="+")
    source = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)  # A query, site or server
    membership = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="+")
    is_from_peer = models.BooleanField(default=False)

    # Why it was kept
    words = models.JSONField(default=list)  # Those of the interest's that it has
    trust = models.FloatField(default=1)
    score = models.FloatField()
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_find_each")]

    @property
    def hit(self) -> Hit:
        return Hit(self.address, self.title, self.snippet)


class Dismissal(models.Model):
    """Enough to recognise a page and its copies. It outlives the interest, and holds no text."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="dismissals", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    terms = models.BinaryField()  # Hashed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_dismissal_each")]

    def __str__(self) -> str:
        return f"Dismissal {self.pk}"

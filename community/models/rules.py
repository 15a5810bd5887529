"""What is derived from the observations. All of it can be deleted and learned again."""

import uuid

from django.db import models

from community.models.members import Community, Membership
from community.models.observations import MAX_QUERY_LENGTH, Link


class Rule(models.Model):
    """`words -> link`, or with a membership `words -> member`, as mined from a link's opens.

    Confidence is worked out on reading, because other searches change its denominator.
    """

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    link = models.ForeignKey(Link, models.CASCADE, related_name="rules")
    membership = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="rules")
    words = models.CharField(max_length=MAX_QUERY_LENGTH)  # One or two terms
    opens = models.PositiveIntegerField()
    members = models.PositiveIntegerField()
    # Privacy rule 5: blank unless three members typed these words.
    spelling = models.CharField(max_length=MAX_QUERY_LENGTH, blank=True)

    class Meta:
        indexes = [
            # With the counts, so that a search reads nothing but the index.
            models.Index(fields=["community", "words", "membership", "link", "opens", "members"]),
            models.Index(
                fields=["community", "-members", "-opens"],
                condition=~models.Q(spelling=""),
                name="strongest_rules",
            ),
        ]

    def __str__(self) -> str:
        return f"Rule {self.pk}"


class Meaning(models.Model):
    """The sentence vectors of a link's title, and of the queries and notes that led to it."""

    link = models.OneToOneField(Link, models.CASCADE, primary_key=True, related_name="meaning")
    model = models.TextField()
    centre = models.BinaryField()
    digests = models.JSONField()  # Of the texts, so that none is embedded twice
    vectors = models.BinaryField()

    def __str__(self) -> str:
        return f"Meaning {self.pk}"


class Lesson(models.Model):
    """A link whose rules and vectors the worker has yet to bring up to date."""

    link = models.OneToOneField(Link, models.CASCADE, related_name="lesson")
    community = models.ForeignKey(Community, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Lesson {self.pk}"


class Change(models.Model):
    """An entry in the journal by which every process keeps its index current. Ids only."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    # Ids come round again after a rollback or a restore. Stamps do not.
    stamp = models.UUIDField(default=uuid.uuid4)
    links = models.JSONField(default=list)  # Whose title, state, pins or vectors changed
    evidence = models.JSONField(default=list)  # Links whose opens or recommendations changed
    searches = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["community", "id"])]

    def __str__(self) -> str:
        return f"Change {self.pk}"

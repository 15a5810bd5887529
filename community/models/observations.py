"""What the observer stores. Everything that is recommended derives from these rows."""

from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone

from community.models.members import Community, Member, Membership
from pages.hits import MAX_SNIPPET_LENGTH, Hit
from pages.models import Addressed

MAX_QUERY_LENGTH = 500
MAX_NOTE_LENGTH = 300


class LinkQuerySet(models.QuerySet["Link"]):
    def recommendable(self) -> "LinkQuerySet":
        return self.filter(is_removed=False, is_gone=False)


class Link(Addressed):
    """A page that a community knows. It exists only while something vouches for it."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="links")
    snippet = models.CharField(max_length=MAX_SNIPPET_LENGTH, blank=True)
    is_removed = models.BooleanField(default=False)  # By a moderator
    is_gone = models.BooleanField(default=False)  # Its server answers 404 or 410
    checked_at = models.DateTimeField(default=timezone.now)

    objects = LinkQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "key"], name="one_link_each")]
        indexes = [
            models.Index(
                fields=["community"], condition=models.Q(is_removed=True), name="removed_links"
            )
        ]

    @property
    def hit(self) -> Hit:
        return Hit(self.address, self.title, self.snippet)


class Search(models.Model):
    """One member's query on one day. Privacy rule 5: only that member ever sees its text."""

    # Empty once they have left the community and their links behind.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="searches")
    # Empty for a member who belongs to no community.
    membership = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="searches")
    text = models.CharField(max_length=MAX_QUERY_LENGTH)
    day = models.DateField()
    at = models.DateTimeField()
    is_shared = models.BooleanField()  # Whether the community learns from it

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["membership", "day", "text"], name="one_search_per_query_and_day"
            )
        ]
        indexes = [
            models.Index(fields=["member", "at", "text"]),  # Suggestions read nothing else.
            models.Index("member", Upper("text"), "text", name="searches_by_wording"),
        ]

    def __str__(self) -> str:
        return f"Search {self.pk}"


class OpenQuerySet(models.QuerySet["Open"]):
    def named(self) -> "OpenQuerySet":
        """Privacy rules 3 and 8: the only opens that may be shown with a name or a time."""
        return self.filter(is_named=True, membership__member__is_active=True)


class Open(models.Model):
    """A member vouches for a link, by opening it from a search or by sharing it.

    A member who shares nothing has no such rows.
    """

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="opens")
    link = models.ForeignKey(Link, models.CASCADE, related_name="opens")
    # Empty for a link that was shared with no search behind it.
    search = models.ForeignKey(Search, models.CASCADE, null=True, related_name="opens")
    is_named = models.BooleanField()
    is_share = models.BooleanField(default=False)
    note = models.CharField(max_length=MAX_NOTE_LENGTH, blank=True)
    at = models.DateTimeField(default=timezone.now)

    objects = OpenQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["search", "link"], name="one_open_per_search"),
            models.UniqueConstraint(
                fields=["membership", "link"],
                condition=models.Q(search=None),
                name="one_share_per_member",
            ),
        ]
        indexes = [
            models.Index(fields=["at"]),
            models.Index(fields=["membership", "link", "at"]),
            models.Index(fields=["membership", "at"]),
        ]

    def __str__(self) -> str:
        return f"Open {self.pk}"


class Recommendation(models.Model):
    """A link that was promoted in a search, and what became of it."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="recommendations")
    link = models.ForeignKey(Link, models.CASCADE, related_name="recommendations")
    providers = models.JSONField(default=list)  # Ids of the memberships that it was credited to
    is_opened = models.BooleanField(default=False)
    is_useful = models.BooleanField(null=True)  # The member's own verdict, if they gave one

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["search", "link"], name="one_recommendation_each")
        ]

    def __str__(self) -> str:
        return f"Recommendation {self.pk}"


class Pin(models.Model):
    """A moderator's word that a link comes first in any search that has these words."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="pins")
    words = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "words"], name="one_pin_each")]

    def __str__(self) -> str:
        return self.words

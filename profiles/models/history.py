"""What a member has read. Privacy rule 1: none of it is shared, or shown in admin."""

from django.db import models

from community.models import Member, Search
from pages.models import Addressed


class PageQuerySet(models.QuerySet["Page"]):
    def latest_first(self) -> "PageQuerySet":
        return self.order_by(models.F("visited_at").desc(nulls_last=True), "-pk")


class Page(Addressed):
    class Reading(models.TextChoices):
        WAITING = "waiting"  # To be fetched
        FETCHED = "fetched"
        CAPTURED = "captured"  # The member sent the text, so no fetch may replace it
        TITLE_ONLY = "title only"  # It could not be fetched, or is not to be

    member = models.ForeignKey(Member, models.CASCADE, related_name="pages")
    reading = models.CharField(max_length=10, choices=Reading, default=Reading.WAITING)
    read_at = models.DateTimeField(null=True)
    visited_at = models.DateTimeField(null=True)  # The latest visit that has a time

    objects = PageQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_page_each")]
        indexes = [
            models.Index(fields=["member", "visited_at"]),
            models.Index(
                fields=["member", "visited_at"],
                condition=models.Q(reading="waiting"),
                name="pages_to_read",
            ),
        ]


class Content(models.Model):
    """A page's main text, kept apart so that lists of pages stay quick to scan."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="content")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Content of page {self.pk}"


class Visit(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="visits", db_index=False)
    at = models.DateTimeField(null=True)
    # Forgetting that search forgets this visit.
    search = models.ForeignKey(Search, models.SET_NULL, null=True, related_name="visits")
    # The import that added it. Empty for a visit that Kith saw happen.
    source = models.ForeignKey("Import", models.CASCADE, null=True, related_name="visits")

    class Meta:
        indexes = [models.Index(fields=["page", "at"])]

    def __str__(self) -> str:
        return f"Visit {self.pk}"

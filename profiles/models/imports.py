"""What a member brought from elsewhere. Privacy rule 1: none of it is shared, or shown in admin."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from community.models import Member

MAX_NAME_LENGTH = 200
MAX_FOLDER_LENGTH = 500


def uploads_folder() -> Path:
    folder = Path(settings.DATA_DIR, "imports")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class Import(models.Model):
    """One file. Bringing the same file again runs the same import again."""

    class State(models.TextChoices):
        IMPORTING = "importing"
        DONE = "done"
        FAILED = "failed"
        UNDOING = "undoing"

    member = models.ForeignKey(Member, models.CASCADE, related_name="imports")
    file_name = models.CharField(max_length=MAX_NAME_LENGTH)
    digest = models.CharField(max_length=64)
    format = models.CharField(max_length=30)
    state = models.CharField(max_length=10, choices=State, default=State.IMPORTING)
    started_at = models.DateTimeField(default=timezone.now)
    reads_pages = models.BooleanField(default=False)  # The member agreed to their being fetched
    attempts = models.PositiveSmallIntegerField(default=0)  # Starts since it last got anywhere
    failure = models.TextField(blank=True)
    remarks = models.JSONField(default=list)

    # Each of the file's entries ends in one of the three counts.
    entries = models.PositiveIntegerField(null=True)  # Unknown until the file has been checked
    imported = models.PositiveIntegerField(default=0)  # Its page was new
    duplicates = models.PositiveIntegerField(default=0)  # Its page was there already
    skipped = models.PositiveIntegerField(default=0)
    imported_before = models.PositiveIntegerField(default=0)  # By earlier runs

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "digest"], name="one_import_each")]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("imports:detail", args=[self.pk])

    @property
    def position(self) -> int:
        """How many entries have been dealt with, and so where to go on after a crash."""
        return self.imported + self.duplicates + self.skipped

    @property
    def upload(self) -> Path:
        """Where the file is kept until the import ends."""
        return uploads_folder() / f"{self.pk}.upload"

    @property
    def pages_added(self) -> int:
        return self.imported + self.imported_before


class Bookmark(models.Model):
    """How the member filed a page. Each import has its own, so a page may have several."""

    page = models.ForeignKey("Page", models.CASCADE, related_name="bookmarks")
    # Empty for a page saved from the feed.
    source = models.ForeignKey(
        Import, models.CASCADE, null=True, related_name="bookmarks", db_index=False
    )
    folder = models.CharField(max_length=MAX_FOLDER_LENGTH, blank=True)  # As in "Music / Strings"
    tags = models.JSONField(default=list)
    note = models.TextField(blank=True)
    added_at = models.DateTimeField(null=True)
    position = models.PositiveIntegerField(null=True)  # Among the file's entries

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "position"], name="one_bookmark_per_entry")
        ]

    def __str__(self) -> str:
        return f"Bookmark {self.pk}"


class Overlap(models.Model):
    """This import's file also had a visit that another added. Undoing that one hands it over."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="overlaps", db_index=False)
    # A cascade would make Django load every visit that it deletes. A stale id tells nothing.
    visit = models.ForeignKey("Visit", models.DO_NOTHING, db_constraint=False, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "visit"], name="one_overlap_each")]

    def __str__(self) -> str:
        return f"Overlap {self.pk}"


class Skip(models.Model):
    """An entry that was left out, and why."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="skips")
    place = models.CharField(max_length=MAX_NAME_LENGTH)  # As in "line 12"
    reason = models.CharField(max_length=200)
    label = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # Blank if it is private

    def __str__(self) -> str:
        return f"Skip {self.pk}"

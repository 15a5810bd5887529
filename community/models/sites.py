"""Sites that a community has indexed, their pages, and the state of reading them."""

import re
from functools import cached_property

from django.db import models
from django.utils import timezone

from community.models.members import Community
from pages.addresses import KEY_LENGTH, MAX_URL_LENGTH, Address, parse_address
from pages.crawling.scope import Scope
from pages.hits import MAX_TITLE_LENGTH
from pages.models import Addressed

MAX_NAME_LENGTH = 80

# A token, or a cookie's value, that is too long to be an ordinary word
_SECRET_PART = re.compile(r"[^\s;=,]{12,}(?==*(?:[\s;,]|$))")


class SiteQuerySet(models.QuerySet["Site"]):
    def kept(self) -> "SiteQuerySet":
        return self.exclude(state=Site.State.REMOVED)


class Site(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        READING = "reading"
        RESTING = "resting"
        REMOVED = "removed"  # Out of sight at once, while a job deletes its pages

    community = models.ForeignKey(Community, models.CASCADE, related_name="sites")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    url = models.CharField(max_length=MAX_URL_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH)
    max_pages = models.PositiveIntegerField()
    headers = models.JSONField(default=dict)  # Secret: never shown, and sent to this site only

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # A page that was read before this is fetched again, whatever a sitemap says of it.
    stale_before = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=200, blank=True)
    setbacks = models.PositiveSmallIntegerField(default=0)  # Failures to answer, in a row
    # Counting the rows for each page read would take quadratic time.
    page_count = models.PositiveIntegerField(default=0)
    lead_count = models.PositiveIntegerField(default=0)
    ungrouped = models.PositiveIntegerField(default=0)  # Changes since the experts were formed

    objects = SiteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["community", "key"],
                condition=~models.Q(state="removed"),
                name="one_site_each",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def address(self) -> Address:
        return parse_address(self.url)

    @cached_property
    def scope(self) -> Scope:
        return Scope.beneath(self.address)

    @property
    def secrets(self) -> list[str]:
        return _SECRET_PART.findall(" ".join(self.headers.values()))

    @property
    def shelf(self) -> str:
        return shelf_of(self.community_id)

    @property
    def topic(self) -> str:
        return sites_topic(self.community_id)


def shelf_of(community_id: int) -> str:
    return f"sites {community_id}"


def sites_topic(community_id: int) -> str:
    return f"community.{community_id}.sites"


class Lead(Addressed):
    """An address met in the site's latest reading. Those that wait are the crawler's queue."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="leads")
    title = None  # type: ignore[assignment]
    is_sitemap = models.BooleanField(default=False)
    depth = models.PositiveSmallIntegerField()  # Links followed to get here
    is_waiting = models.BooleanField(default=True)
    problem = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="one_lead_each")]
        indexes = [
            models.Index(
                fields=["site", "depth", "id"],
                condition=models.Q(is_waiting=True),
                name="waiting_leads",
            )
        ]

    def __str__(self) -> str:
        return f"Lead {self.pk}"


class Vocabulary(models.Model):
    """How common each word is on a site."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    corpus = models.BinaryField()

    def __str__(self) -> str:
        return f"Vocabulary {self.pk}"


class Expert(models.Model):
    """Knows one topic of a site: the pages that point to it."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="experts")
    label = models.CharField(max_length=MAX_TITLE_LENGTH)  # Its most typical page's title
    size = models.PositiveIntegerField()
    centroid = models.BinaryField()

    def __str__(self) -> str:
        return self.label


class SitePage(Addressed):
    site = models.ForeignKey(Site, models.CASCADE, related_name="pages")
    expert = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="pages")
    depth = models.PositiveSmallIntegerField()
    read_at = models.DateTimeField()
    fingerprint = models.CharField(max_length=32)
    vector = models.BinaryField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "key"], name="one_site_page_each")]
        indexes = [models.Index(fields=["site", "fingerprint"])]


class SealedServer(models.Model):
    """Kith was given a token for this server, so nothing on it ever goes to a paired one.

    It outlives the site, as do the links and snippets that members took from there.
    """

    name = models.CharField(max_length=300, unique=True)

    def __str__(self) -> str:
        return self.name

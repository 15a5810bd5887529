"""Pairings with other Kith servers. Each goes one way, from a peer here to a guest there."""

from django.db import models

from community.models.members import Community


class Peer(models.Model):
    """A community on another server, which this community's scouts may visit."""

    community = models.ForeignKey(
        Community, models.CASCADE, related_name="peers", help_text="Whose scouts may go there."
    )
    name = models.CharField(max_length=60, help_text="Members see it beside what was found there.")
    url = models.CharField("address", max_length=500, help_text="Such as https://kith.example.org")
    token = models.CharField(max_length=200)
    asked_at = models.DateTimeField("last asked", null=True, editable=False)
    problem = models.CharField(max_length=200, blank=True, editable=False)

    class Meta:
        verbose_name = "server to visit"
        verbose_name_plural = "servers to visit"

    def __str__(self) -> str:
        return self.name


class Guest(models.Model):
    """Another server, whose scouts may visit this community."""

    community = models.ForeignKey(
        Community, models.CASCADE, related_name="guests", help_text="The one that it may visit."
    )
    name = models.CharField(max_length=60, help_text="To remind you whose it is.")
    may_consult_sites = models.BooleanField(
        default=False,
        help_text="It gets addresses, titles and opening text from the community's sites, even "
        "those on your private network, but never from a site that Kith reads with a token.",
    )
    may_visit_rendezvous = models.BooleanField(
        "may see traded links",
        default=False,
        help_text="It gets links that members contribute and their scouts have traded, with no "
        "names, notes, searches or times.",
    )
    digest = models.CharField(max_length=64, db_index=True, editable=False)

    class Meta:
        verbose_name = "visiting server"

    def __str__(self) -> str:
        return self.name

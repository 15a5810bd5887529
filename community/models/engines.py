from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from community.models.members import Community
from pages.engines import Engine
from pages.engines.adapters import KINDS


def kind_choices() -> list[tuple[str, str]]:
    return [(kind, adapter.label) for kind, adapter in KINDS.items()]


class AddedEngine(models.Model):
    """An engine that an administrator has added to those of the settings."""

    name = models.CharField(max_length=60, unique=True, help_text="Members see it if it fails.")
    kind = models.CharField(max_length=30, choices=kind_choices)
    url = models.CharField(
        "address",
        max_length=500,
        blank=True,
        help_text="Of your SearXNG, forum or wiki. MediaWiki without one searches Wikipedia.",
    )
    username = models.CharField(
        "user name",
        max_length=100,
        blank=True,
        help_text="For a Discourse key. Members will find all that this user may read.",
    )
    key = models.CharField(max_length=500, blank=True)
    is_for_everyone = models.BooleanField("for every community", default=False)
    communities = models.ManyToManyField(Community, blank=True, related_name="engines")
    is_standby = models.BooleanField(
        "standby", default=False, help_text="Asked only when the other engines fail."
    )

    class Meta:
        ordering = ["name"]
        verbose_name = "engine"

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            if self.kind in KINDS:
                self.as_engine()
        except ValueError as error:
            raise ValidationError(str(error)) from None

    def as_engine(self) -> Engine:
        adapter = KINDS[self.kind](self.url, self.key, self.username)
        return Engine(self.name, adapter, self.is_standby)


class EngineSchedule(models.Model):
    """What web servers and workers must agree on about an engine, whether added or not."""

    engine_id = models.CharField(max_length=32, primary_key=True)
    spare_from = models.DateTimeField(default=timezone.now)  # Background searches wait for this.
    next_alert_from = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.engine_id

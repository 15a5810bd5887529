from django.db import models

from community.models import Community, Member


class SiteRule(models.Model):
    """A member's view of a site, or a moderator's for the whole community."""

    class Effect(models.TextChoices):
        RAISE = "raise"
        LOWER = "lower"
        BLOCK = "block"

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="site_rules")
    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="site_rules")
    site = models.CharField(max_length=253)
    effect = models.CharField(max_length=5, choices=Effect)

    class Meta:
        ordering = ["site"]
        constraints = [
            models.UniqueConstraint(fields=["member", "site"], name="one_rule_per_member"),
            models.UniqueConstraint(fields=["community", "site"], name="one_rule_per_community"),
            models.CheckConstraint(
                condition=models.Q(member=None) ^ models.Q(community=None),
                name="rule_has_one_owner",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.effect} {self.site}"


class Bang(models.Model):
    """A member's own shortcut, such as `!wiki`."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="bangs")
    name = models.SlugField(max_length=20, db_index=False)
    template = models.CharField(max_length=500)  # An address with %s where the words go

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["member", "name"], name="one_bang_each")]

    def __str__(self) -> str:
        return f"!{self.name}"

import secrets
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from kith.options import is_local
from kith.prepared import Prepared

INVITATION_LIFETIME = timedelta(days=14)


class Member(AbstractUser):
    # Colleagues know a member by the user name alone.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]

    private_words = models.JSONField(default=list, editable=False)
    private_sites = models.JSONField(default=list, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_member_per_name",
                violation_error_message="Someone has that name already.",
            )
        ]

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username

    @cached_property
    def all_memberships(self) -> list["Membership"]:
        """With the current one first."""
        memberships = _memberships_of(self.pk)
        for membership in memberships:
            membership.member = self
        return memberships

    @property
    def membership(self) -> "Membership | None":
        """The community that this member last switched to."""
        return next(iter(self.all_memberships), None)


class Community(models.Model):
    name = models.CharField(max_length=80)
    slug = models.SlugField(unique=True, allow_unicode=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "communities"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("community:home", args=[self.slug])

    @property
    def topic(self) -> str:
        """Where its live events are published."""
        return f"community.{self.pk}"


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> "MembershipQuerySet":
        return self.filter(member__is_active=True)

    def named(self) -> "MembershipQuerySet":
        """Privacy rules 3 and 8: the only people who may be named or recommended."""
        return self.current().filter(sharing=Membership.Sharing.NAMED)


class Membership(models.Model):
    class Sharing(models.TextChoices):
        NAMED = "named", "With my name"
        ANONYMOUS = "anonymous", "Without my name"
        NONE = "none", "Not at all"

    community = models.ForeignKey(Community, models.CASCADE, related_name="memberships")
    # Empty once someone has left their links behind: the row then only tells them from others.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="memberships")
    # Blank until the member chooses.
    sharing = models.CharField(max_length=10, choices=Sharing, blank=True)
    is_moderator = models.BooleanField("moderator", default=False)
    expertise = models.JSONField(default=list, editable=False)
    declined_expertise = models.JSONField(default=list, editable=False)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)
    chosen_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "community"], name="one_membership_each")
        ]

    def __str__(self) -> str:
        return f"{self.member or self.name} in {self.community}"

    @property
    def name(self) -> str:
        return self.member.username if self.member and self.member.is_active else "A former member"

    @property
    def colleagues(self) -> MembershipQuerySet:
        return Membership.objects.current().filter(community=self.community_id).exclude(pk=self.pk)

    @property
    def subjects(self) -> list[str]:
        """What their profile shows."""
        return self.expertise if self.is_named else []

    @property
    def contributes(self) -> bool:
        return self.sharing in {self.Sharing.NAMED, self.Sharing.ANONYMOUS}

    @property
    def is_named(self) -> bool:
        return self.sharing == self.Sharing.NAMED


@Prepared
def _memberships_of(member_id: int) -> models.QuerySet[Membership]:
    memberships = Membership.objects.filter(member=member_id).select_related("community")
    return memberships.order_by("-chosen_at")


def new_invitation_token() -> str:
    return secrets.token_urlsafe(24)


def new_invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def valid(self) -> "InvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now()).exclude(uses_left=0)


class Invitation(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="invitations")
    token = models.CharField(
        max_length=40, unique=True, default=new_invitation_token, editable=False
    )
    expires_at = models.DateTimeField(default=new_invitation_expiry)
    uses_left = models.PositiveIntegerField(
        null=True, blank=True, help_text="Leave empty to let any number of people join."
    )

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation to {self.community}"

    @property
    def link(self) -> str:
        return settings.BASE_URL + reverse("community:join", args=[self.token])

    @property
    def advice(self) -> str:
        """What to do if the link works on this computer only."""
        if not is_local(settings.BASE_URL):
            return ""
        return (
            "This link works on this computer only. To let colleagues in, stop Kith and start it "
            "with “kith serve --host 0.0.0.0”, or set KITH_BASE_URL to its public address."
        )


class ApiToken(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Notice(models.Model):
    """Something that a member must be told, shown on every page until they dismiss it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    text = models.CharField(max_length=300)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return self.text

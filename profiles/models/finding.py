from django.db import models

from community.models import Member


class Expiry(models.Model):
    """How long a member's history is kept. Without one, it is kept until they forget it."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="expiry")
    days = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.days} days"

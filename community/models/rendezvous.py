from django.db import models

from community.models.members import Community
from community.models.observations import Link, Open


class Trade(models.Model):
    """A link that a scout left at its community's rendezvous.

    A host is no more than the trades that bear its number. Its vector is worked out from them at
    each visit, so there is no copy in which a retracted link could linger.
    """

    community = models.ForeignKey(Community, models.CASCADE, related_name="trades")
    link = models.OneToOneField(Link, models.CASCADE, related_name="trade")
    # The contribution that allowed it. Every way of taking that back takes the trade along.
    warrant = models.ForeignKey(Open, models.CASCADE, related_name="trades")
    host = models.BigIntegerField()
    is_read = models.BooleanField(default=False)
    is_placed = models.BooleanField(default=False)
    vector = models.BinaryField()
    text = models.TextField()  # The link's snippet, then the page as any visitor would see it

    def __str__(self) -> str:
        return f"Trade {self.pk}"

"""The signed token behind every result's link.

It names its member and its destination, so the redirect serves nobody else and leads nowhere else.
"""

from dataclasses import dataclass
from enum import IntEnum

from django.core import signing
from django.core.exceptions import ValidationError

from community.models import Member
from pages.hits import Hit

_SALT = "community.tickets"


class Counts(IntEnum):
    """What opening a result teaches."""

    NOTHING = 0  # Privacy rule 6: it came from a private search.
    PRIVATELY = 1  # Privacy rule 2: it goes into the member's history and no further.
    FOR_THE_COMMUNITY = 2


@dataclass(frozen=True)
class Ticket:
    hit: Hit
    counts: Counts = Counts.PRIVATELY
    search_id: int | None = None

    def sign(self, member: Member) -> str:
        snippet = self.hit.snippet if self.counts == Counts.FOR_THE_COMMUNITY else ""
        fields = [self.hit.url, self.hit.title, snippet, self.counts, self.search_id]
        return _signer(member).sign_object(fields, compress=True)

    @classmethod
    def unsign(cls, member: Member, token: str) -> "Ticket":
        try:
            url, title, snippet, counts, search_id = _signer(member).unsign_object(token)
        except (signing.BadSignature, UnicodeError):
            raise ValidationError(
                "This link is damaged, or was made for someone else. Search again."
            ) from None
        return cls(Hit.clean(url, title, snippet), Counts(counts), search_id)


def _signer(member: Member) -> signing.Signer:
    return signing.Signer(salt=f"{_SALT}.{member.pk}", sep=".")

"""Privacy rule 10: the one place that decides which of a member's words may leave the server."""

from django.db import transaction

from community.models import Member
from community.privacy import is_private_text
from kith import database
from profiles.agents.scouting import Kind
from profiles.models.interests import Interest
from profiles.models.scouting import Scout, Scouting

MOST_WORDS = 10


def is_allowed(member_id: int) -> bool:
    return Scouting.objects.filter(pk=member_id, goes_outside=True).exists()


def words_shown(member: Member, interest: Interest) -> list[str]:
    """What the screen with the switch shows for an interest."""
    words: list[str] = interest.words
    # A query may put any of them side by side, so no part of a private phrase is safe.
    private = Member(private_words=" ".join(member.private_words).split())
    return [word for word in words if not is_private_text(private, word)][:MOST_WORDS]


def words_to_send(interest: Interest) -> list[str]:
    """None, unless the switch is on. Ask just before sending: it reads the database afresh."""
    allowed = Interest.objects.at_work().filter(pk=interest.pk, member__scouting__goes_outside=True)
    current = allowed.select_related("member").first()
    return words_shown(current.member, current) if current else []


@transaction.atomic
def switch(member: Member, *, on: bool) -> None:
    database.lock(Member, member.pk)
    Scouting.objects.update_or_create(member=member, defaults={"goes_outside": on})
    if not on:
        Scout.objects.filter(interest__member=member, kind=Kind.ENGINE).recall()

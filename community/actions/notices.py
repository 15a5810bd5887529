from django.db import transaction

from community.models import Member, Notice, Question
from kith import live
from kith.database import lock


def notices_topic(member_id: int) -> str:
    return live.member_topic(member_id, "notices")


@transaction.atomic
def notify(member: Member, text: str) -> None:
    member.notices.create(text=text)
    refresh(member.pk)


@transaction.atomic
def dismiss(notice: Notice) -> None:
    notice.delete()
    refresh(notice.member_id)


@transaction.atomic
def refresh(member_id: int) -> None:
    """Call after any change to a member's notices or unread questions."""
    lock(Member, member_id)
    member = Member.objects.get(pk=member_id)
    member.may_have_notices = member.notices.exists() or Question.objects.unread_by(member).exists()
    member.save(update_fields=["may_have_notices"])
    live.publish(notices_topic(member_id))

from django.db import transaction

from community.models import Member, Notice
from kith import live


def notices_topic(member_id: int) -> str:
    return live.member_topic(member_id, "notices")


@transaction.atomic
def notify(member: Member, text: str) -> None:
    member.notices.create(text=text)
    live.publish(notices_topic(member.pk))


@transaction.atomic
def dismiss(notice: Notice) -> None:
    notice.delete()
    live.publish(notices_topic(notice.member_id))

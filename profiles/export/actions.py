from collections.abc import Iterator

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import transaction

from community.actions.joining import delete_member
from community.actions.notices import notify
from community.models import Member
from profiles.export.formats import as_json


def export_for_administrator(member: Member) -> Iterator[str]:
    """Privacy rule 11: the member is told, before anything is read."""
    notify(member, "An administrator exported everything that Kith stores about you.")
    return as_json(member)


def delete_account(member: Member) -> None:
    if member.is_superuser:
        _step_down(member)
    # The admin site's log names what was changed.
    for subject in [member, *member.memberships.all()]:
        kind = ContentType.objects.get_for_model(subject)
        LogEntry.objects.filter(content_type=kind, object_id=str(subject.pk)).delete()
    delete_member(member)


@transaction.atomic
def _step_down(member: Member) -> None:
    # Locked, so that the last two cannot both leave at once.
    administrators = Member.objects.select_for_update().filter(is_superuser=True, is_active=True)
    if list(administrators.order_by("pk")) == [member]:
        raise ValidationError(
            "You are the last administrator. Make someone else one under Administration first."
        )
    Member.objects.filter(pk=member.pk).update(is_superuser=False, is_staff=False)

from django.db import transaction

from community.actions import observing
from community.models import Member
from community.privacy import is_off_limits
from community.signals import result_opened
from community.tickets import Counts, Ticket


def open_result(member: Member, ticket: Ticket) -> None:
    if ticket.counts == Counts.NOTHING:
        return
    if ticket.search_id:
        may_share = ticket.counts == Counts.FOR_THE_COMMUNITY
        observing.record_open(member, ticket.search_id, ticket.hit, may_share=may_share)
    elif not is_off_limits(member, ticket.hit.address, ticket.hit.title):
        with transaction.atomic():
            result_opened.send(sender=None, member=member, hit=ticket.hit, search=None)

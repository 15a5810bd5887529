from typing import Any
from urllib.parse import unquote, urlsplit

from django import template
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from community.models import Member, Notice, Question
from community.tickets import Ticket
from kith.prepared import Prepared
from pages.addresses import Address
from pages.hits import MAX_TITLE_LENGTH, Hit
from pages.text.plain import one_line

register = template.Library()

MAX_NOTICES_SHOWN = 3


@register.simple_tag
def unread(member: Member) -> dict[str, Any]:
    mine = [membership.pk for membership in member.all_memberships]
    return {"questions": _unread_questions(mine), "notices": _notices(member.pk)}


@Prepared
def _unread_questions(membership_ids: list[int]) -> QuerySet[Question]:
    return Question.objects.unread_by(membership_ids)[:MAX_NOTICES_SHOWN]


@Prepared
def _notices(member_id: int) -> QuerySet[Notice]:
    return Notice.objects.filter(member=member_id)[:MAX_NOTICES_SHOWN]


@register.simple_tag
def is_unused() -> bool:
    return not Member.objects.exists()


@register.simple_tag(takes_context=True)
def hit_link(context: template.Context, hit: Hit) -> SafeString:
    """A link outside any search. Opening it adds to the member's history and shares nothing."""
    return format_html(
        '<a href="{}?t={}" data-url="{}" dir="auto">{}</a>',
        reverse("community:open"),
        Ticket(hit).sign(context["user"]),
        hit.url,
        hit.title if hit.is_titled else one_line(unquote(hit.url), MAX_TITLE_LENGTH),
    )


@register.filter
def breadcrumb(address: Address) -> SafeString:
    steps = [step for step in unquote(urlsplit(address.url).path).split("/") if step]
    trail = one_line("".join(f" › {step}" for step in steps[:3]), 80)
    if not trail.replace("›", "").isascii():  # Or right-to-left steps would swap places.
        trail = trail.replace("›", "\N{LEFT-TO-RIGHT MARK}›")
    return format_html("<cite><b>{}</b> {}</cite>", address.site, trail)


@register.filter
def people(names: list[str], total: int = 0) -> str:
    """Such as "ada, ben and 2 others"."""
    shown = names[:3]
    if rest := max(total, len(names)) - len(shown):
        shown.append(f"{rest} {'other' if shown else 'member'}{pluralize(rest)}")
    return get_text_list(list(shown), "and")


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"

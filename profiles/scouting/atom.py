"""The feed for a feed reader, at an address that is its own password."""

import secrets

from django.conf import settings
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html

from community.actions.credentials import digest_of
from community.models import Member
from profiles.models.scouting import Scouting
from profiles.scouting import feed


def new_address(member: Member) -> str:
    """Any earlier one stops working. Only a digest is stored, so it can be shown only now."""
    token = secrets.token_urlsafe(32)
    Scouting.objects.update_or_create(member=member, defaults={"atom_digest": digest_of(token)})
    return f"{settings.BASE_URL}{reverse('scouting:atom')}?token={token}"


def revoke(member: Member) -> None:
    Scouting.objects.filter(member=member).update(atom_digest="")


def member_with(token: str) -> Member | None:
    return Member.objects.filter(is_active=True, scouting__atom_digest=digest_of(token)).first()


def document(member: Member) -> Atom1Feed:
    home = f"{settings.BASE_URL}/"
    atom = Atom1Feed(
        "Kith: for you", home, "", author_name="Kith", feed_guid=f"{home}#feed-{member.pk}"
    )
    for item in feed.items(member):
        find = item.find
        reason = f"{find.interest} · {item.how} · {item.why}"
        atom.add_item(
            find.title,
            find.url,
            format_html("<p>{}</p><p>{}</p>", find.snippet, reason),
            unique_id=f"{home}#find-{find.key}",
            updateddate=find.found_at,
            categories=[find.interest.label],
        )
    return atom

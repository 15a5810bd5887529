"""Becoming a member, choosing how to share, and leaving."""

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from community.actions import forgetting
from community.actions.notices import notify
from community.models import Community, Invitation, Member, Membership, Question
from community.recommending import changes
from community.signals import deleting_member
from kith import database, live, ratelimit

INVITATIONS_PER_HOUR = 300

_SETUP_SALT = "community.setup"
_SETUP_SECONDS = 24 * 60 * 60


def needs_setup() -> bool:
    return not Member.objects.filter(is_superuser=True).exists()


def setup_link() -> str:
    token = signing.dumps(None, salt=_SETUP_SALT)
    return settings.BASE_URL + reverse("community:setup", args=[token])


def may_set_up(token: str) -> bool:
    """The link works once, because using it creates the administrator."""
    try:
        signing.loads(token, salt=_SETUP_SALT, max_age=_SETUP_SECONDS)
    except signing.BadSignature:
        return False
    return needs_setup()


@transaction.atomic
def set_up(administrator: Member, community_name: str, sharing: str) -> Membership:
    if not needs_setup():
        raise ValidationError("Kith has its administrator already.")
    administrator.is_staff = administrator.is_superuser = True
    administrator.save()
    slug = slugify(community_name, allow_unicode=True)[:50] or "community"
    community, _ = Community.objects.get_or_create(slug=slug, defaults={"name": community_name})
    return join(administrator, community, sharing, moderator=True)


def ensure_community(slug: str) -> Community:
    community = Community.objects.filter(slug__iexact=slug).first()
    if community is None:
        community = Community(slug=slug, name=slug)
        community.full_clean()
        community.save()
    return community


def invite(community: Community, *, once: bool = False) -> Invitation:
    ratelimit.spend("invitations", community.pk, limit=INVITATIONS_PER_HOUR, seconds=3600)
    return community.invitations.create(uses_left=1 if once else None)


@transaction.atomic
def accept_invitation(invitation: Invitation, member: Member, sharing: str) -> Membership:
    """Join, as an existing member or as a new one who is not saved yet."""
    usable = Invitation.objects.valid().filter(pk=invitation.pk)
    if not usable.update(uses_left=F("uses_left") - 1):
        raise ValidationError("This invitation has just been used up or withdrawn.")
    if member.pk is None:
        member.save()
    return join(member, invitation.community, sharing)


def join(
    member: Member, community: Community, sharing: str = "", *, moderator: bool = False
) -> Membership:
    membership, _ = Membership.objects.get_or_create(
        member=member, community=community, defaults={"sharing": sharing, "is_moderator": moderator}
    )
    return membership


@transaction.atomic
def enrol(
    member: Member, community: Community, sharing: str = "", *, moderator: bool = False
) -> Membership:
    """Add someone who did not ask. Their searches go on counting where they do now."""
    elsewhere = member.memberships.order_by("-chosen_at").first()
    is_new = not member.memberships.filter(community=community).exists()
    membership = join(member, community, sharing, moderator=moderator)
    if elsewhere and is_new:
        switch_to(elsewhere)
        notify(member, f"An administrator added you to {community}. Switch to it in the menu.")
    return membership


def switch_to(membership: Membership) -> None:
    membership.chosen_at = timezone.now()
    membership.save(update_fields=["chosen_at"])


@transaction.atomic
def choose_sharing(membership: Membership, sharing: str) -> None:
    """Privacy rule 3: a stricter choice rewrites the past, and a looser one leaves it alone."""
    database.lock(Member, membership.member_id)
    database.lock(Community, membership.community_id)
    membership.sharing = sharing
    membership.save(update_fields=["sharing"])
    if not membership.contributes:
        forgetting.withdraw_searches(membership.searches.all())
        forgetting.withdraw_opens(membership.opens.all())
    elif not membership.is_named:
        forgetting.unname_opens(membership.opens.all())


@transaction.atomic
def leave(membership: Membership, *, keep_links: bool) -> None:
    """Leave the community. The member's own history is untouched."""
    database.lock(Member, membership.member_id)
    assert membership.member_id is not None
    live.publish_access_change(membership.member_id)
    keep_links = keep_links and membership.opens.exists()
    choose_sharing(
        membership, Membership.Sharing.ANONYMOUS if keep_links else Membership.Sharing.NONE
    )
    if not keep_links:
        membership.delete()
        return
    # What stays is cut loose from the person: only the searches that led to a link.
    fruitless = membership.searches.filter(opens=None)
    forgetting.withdraw_searches(fruitless)
    fruitless.delete()
    membership.searches.update(member=None)
    kept = list(membership.searches.values_list("pk", flat=True))
    changes.journal(membership.community_id, searches=kept)
    Question.objects.filter(Q(asker=membership) | Q(colleague=membership)).delete()
    Membership.objects.filter(pk=membership.pk).update(
        member=None, is_moderator=False, expertise=[], declined_expertise=[]
    )


@transaction.atomic
def remove(membership: Membership) -> int:
    """Put someone out, and withdraw the links that they could come back by. Counts those."""
    leave(membership, keep_links=False)
    reusable = membership.community.invitations.valid().exclude(uses_left=1)
    return reusable.delete()[0]


@transaction.atomic
def set_active(member: Member, *, active: bool) -> None:
    member.is_active = active
    member.save(update_fields=["is_active"])
    live.publish_access_change(member.pk)
    links = member.memberships.filter(opens__is_named=True).values_list("community", "opens__link")
    forgetting.reconsider_links(list(links.distinct()))


def delete_member(member: Member) -> None:
    """Not for use in a transaction, which a long history would keep open for minutes."""
    deleting_member.send(sender=None, member=member)
    with transaction.atomic():
        database.lock(Member, member.pk)
        for membership in member.memberships.order_by("community"):
            leave(membership, keep_links=False)
        live.publish_access_change(member.pk)
        member.delete()


@transaction.atomic
def dissolve(community: Community) -> None:
    memberships = list(community.memberships.exclude(member=None).order_by("member"))
    for membership in memberships:
        database.lock(Member, membership.member_id)
    for membership in memberships:
        leave(membership, keep_links=False)
    community.delete()

"""What a member gives on purpose: shared links, verdicts, and their own privacy lists."""

from django.core.exceptions import ValidationError
from django.db import transaction

from community.actions import forgetting, observing
from community.models import Community, Member, Membership, Open, Recommendation, Search
from community.models.observations import MAX_NOTE_LENGTH
from community.privacy import is_off_limits, is_private_text
from community.recommending.changes import journal
from kith import database
from pages.hits import Hit
from pages.text.plain import one_line

MAX_EXPERTISE_WORDS = 20


@transaction.atomic
def share_link(
    membership: Membership, hit: Hit, note: str = "", *, search: Search | None = None
) -> Open:
    """Recommend a link to the community, for the words of `search` if there is one."""
    database.lock(Member, membership.member_id)
    membership.refresh_from_db(fields=["sharing"])
    if not (membership.member and membership.contributes):
        raise ValidationError(
            f"You share nothing in {membership.community}. "
            "You can change that under “What colleagues can see”."
        )
    check_shareable(membership.member, hit)
    if search and not (search.is_shared and search.membership_id == membership.pk):
        search = None
    return observing.vouch(membership, hit, search, note=one_line(note, MAX_NOTE_LENGTH))


def check_shareable(member: Member, hit: Hit) -> None:
    if is_off_limits(member, hit.address, hit.title):
        raise ValidationError(
            "Kith never shares this address. It is a mail, banking or sign-in page, holds what "
            "looks like a secret, or is on your always-private list."
        )


@transaction.atomic
def judge(recommendation: Recommendation, *, useful: bool | None) -> None:
    database.lock(Community, recommendation.link.community_id)
    recommendation.is_useful = useful
    recommendation.save(update_fields=["is_useful"])
    journal(recommendation.link.community_id, searches=[recommendation.search_id])


@transaction.atomic
def set_always_private(member: Member, words: list[str], sites: list[str]) -> None:
    """Whatever the lists now cover is also taken back from the member's communities."""
    database.lock(Member, member.pk)
    member.private_words, member.private_sites = words, sites
    member.save(update_fields=["private_words", "private_sites"])
    searches = member.searches.filter(is_shared=True)
    private = [
        pk for pk, text in searches.values_list("pk", "text") if is_private_text(member, text)
    ]
    forgetting.withdraw_searches(searches.filter(pk__in=private))
    opens = Open.objects.filter(membership__member=member)
    off_limits = [
        opened.pk
        for opened in opens.select_related("link").iterator()
        if is_off_limits(member, opened.link.address, f"{opened.link.title} {opened.note}")
    ]
    forgetting.withdraw_opens(opens.filter(pk__in=off_limits))


def decide_expertise(membership: Membership, word: str, *, confirmed: bool) -> None:
    """Only words that the member confirms appear on their profile."""
    kept = [other for other in membership.expertise if other != word]
    declined = [other for other in membership.declined_expertise if other != word]
    if confirmed and len(kept) >= MAX_EXPERTISE_WORDS:
        raise ValidationError(f"A profile holds {MAX_EXPERTISE_WORDS} subjects at most.")
    (kept if confirmed else declined).append(word)
    membership.expertise, membership.declined_expertise = kept, declined[-200:]
    membership.save(update_fields=["expertise", "declined_expertise"])

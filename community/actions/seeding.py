"""Seeding a community with clicks that were made elsewhere, as the observer would store them."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.db import transaction

from community.actions import joining
from community.clicklog import Click, Skipped
from community.models import Community, Link, Member, Membership, Open, Search
from community.privacy import is_off_limits, is_private_text
from community.recommending import changes
from kith import live
from kith.database import lock
from pages.hits import Hit

CLICKS_AT_ONCE = 500
PAUSE_SHARE = 0.2  # Of the time spent writing, so that members' searches get their turn


def load_clicks(
    community: Community,
    lines: Iterable[Click | Skipped],
    sharing: str,
    report: Callable[[Skipped], object],
) -> Counter[str]:
    """Store the clicks that are new. Counts them as `loaded`, `duplicates` and `skipped`."""
    gate = _Gate(community, sharing)
    counts: Counter[str] = Counter()
    admitted: list[tuple[Membership, Click]] = []

    def flush() -> None:
        start = time.monotonic()
        loaded = _store(community, admitted)
        counts.update(loaded=loaded, duplicates=len(admitted) - loaded)
        admitted.clear()
        time.sleep((time.monotonic() - start) * PAUSE_SHARE)

    try:
        for line in lines:
            verdict = line if isinstance(line, Skipped) else gate.admit(line)
            if isinstance(verdict, Skipped):
                counts.update(skipped=1)
                report(verdict)
            else:
                admitted.append(verdict)
            if len(admitted) == CLICKS_AT_ONCE:
                flush()
    finally:  # The lines before a damaged part of the file are good.
        if 0 < len(admitted) < CLICKS_AT_ONCE:
            flush()
    if counts["loaded"]:
        live.publish(community.topic)
    return counts


class _Gate:
    """Finds or creates each click's member, and applies the privacy rules to it."""

    def __init__(self, community: Community, sharing: str) -> None:
        self._community, self._sharing = community, sharing
        self._memberships: dict[str, Membership] = {}
        self._is_off_limits_to_all = lru_cache(maxsize=100_000)(
            lambda address: is_off_limits(Member(), address)
        )

    def admit(self, click: Click) -> tuple[Membership, Click] | Skipped:
        if self._is_off_limits_to_all(click.hit.address):
            return Skipped(click.line, "Its address holds a secret, or is a personal page.")
        if "!p" in click.query.lower().split():
            return Skipped(click.line, "Its search is marked as private.")
        try:
            membership = self._membership(click.member)
        except ValidationError as error:
            return Skipped(click.line, f"Its member's name will not do. {error.messages[0]}")
        member = membership.member
        assert member is not None
        if not membership.contributes:
            return Skipped(click.line, f"{member} has not chosen to share with this community.")
        if (member.private_words or member.private_sites) and (
            is_private_text(member, click.query)
            or is_off_limits(member, click.hit.address, click.hit.title)
        ):
            return Skipped(click.line, "Its member keeps it private.")
        return membership, click

    def _membership(self, name: str) -> Membership:
        if name not in self._memberships:
            with transaction.atomic():
                username = Member.normalize_username(name)
                member = Member.objects.filter(username__iexact=username).first()
                if member is None:
                    member = Member(username=username)
                    member.set_unusable_password()
                    member.full_clean()
                    member.save()
                self._memberships[name] = joining.enrol(member, self._community, self._sharing)
        return self._memberships[name]


@transaction.atomic
def _store(community: Community, clicks: Sequence[tuple[Membership, Click]]) -> int:
    lock(Community, community.pk)
    # Read again under the write lock: a stricter choice may have been made during the load.
    present = Membership.objects.only("sharing").in_bulk({who.pk for who, _ in clicks})
    clicks = [(who, c) for who, c in clicks if who.pk in present and present[who.pk].contributes]
    search_ids = _store_searches(clicks)
    link_ids = _store_links(
        community, [c.hit for (_, c), pk in zip(clicks, search_ids, strict=True) if pk]
    )
    known = set(Open.objects.filter(search__in=search_ids).values_list("search", "link"))
    opens = []
    for (who, click), search_id in zip(clicks, search_ids, strict=True):
        if search_id and (key := (search_id, link_ids[click.hit.address.key])) not in known:
            known.add(key)
            opens.append(
                Open(
                    membership_id=who.pk,
                    search_id=search_id,
                    link_id=key[1],
                    is_named=present[who.pk].is_named,
                    at=click.at,
                )
            )
    if opens:
        Open.objects.bulk_create(opens)
        links = list({opened.link_id for opened in opens})
        changes.journal(community.pk, links=links, searches=list(set(filter(None, search_ids))))
        changes.relearn(community.pk, links, bulk=True)
    return len(opens)


def _store_searches(clicks: Sequence[tuple[Membership, Click]]) -> list[int | None]:
    """Each click's search, or None if its member has taken that search back."""
    keys = [(who.pk, click.at.date(), click.query) for who, click in clicks]
    searches = {
        key: Search(
            member_id=who.member_id,
            membership_id=who.pk,
            text=click.query,
            day=click.at.date(),
            at=click.at,
            is_shared=True,
        )
        for key, (who, click) in zip(keys, clicks, strict=True)
    }
    # The update changes nothing. It is there to get the ids of the rows that exist already.
    stored = Search.objects.bulk_create(
        searches.values(),
        update_conflicts=True,
        unique_fields=["membership", "day", "text"],
        update_fields=["day"],
    )
    withdrawn = Search.objects.filter(pk__in=[search.pk for search in stored], is_shared=False)
    unshared = set(withdrawn.values_list("pk", flat=True))
    return [None if searches[key].pk in unshared else searches[key].pk for key in keys]


def _store_links(community: Community, hits: Sequence[Hit]) -> dict[str, int]:
    by_key = {hit.address.key: hit for hit in reversed(hits)}
    ids = dict(community.links.filter(key__in=by_key).values_list("key", "pk"))
    new = Link.objects.bulk_create(
        Link(community=community, key=key, url=hit.url, title=hit.title)
        for key, hit in by_key.items()
        if key not in ids
    )
    return ids | {link.key: link.pk for link in new}

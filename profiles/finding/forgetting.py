"""Forgetting a whole site or stretch of time."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from community.actions.forgetting import forget_searches, withdraw_opens
from community.models import Member, Open, Recommendation, Search
from kith.bulk import batches
from profiles.history.actions import FORGET_BATCH, forget_pages, forget_visits
from profiles.models import Page, Visit
from profiles.models.finding import Expiry
from profiles.models.imports import Bookmark, Skip

MAX_EXPIRY_DAYS = 3650
REST = 0.3  # As a share of the time that a batch took


def on_site(pages: QuerySet[Page], site: str) -> QuerySet[Page]:
    """The pages on this site or beneath it."""
    pattern = rf"^https?://([^/?#]*[.@])?\[?{re.escape(site)}\]?(:[0-9]+)?([/?#]|$)"
    return pages.filter(url__contains=site).filter(url__regex=pattern)


def forget_site(member: Member, site: str) -> int:
    """Returns how many pages there were."""
    # An import's list of what it left out quotes titles and addresses.
    Skip.objects.filter(source__member=member, label__icontains=site).update(label="")
    return forget_many_pages(member, on_site(member.pages.all(), site))


def forget_many_pages(member: Member, pages: QuerySet[Page]) -> int:
    return sum(forget_pages(member, Page.objects.filter(pk__in=ids)) for ids in _with_rests(pages))


@dataclass(frozen=True)
class Traces:
    """What a member left behind over some time."""

    member: Member
    visits: QuerySet[Visit]
    searches: QuerySet[Search]
    opens: QuerySet[Open]
    skips: QuerySet[Skip]  # They have no time of their own, so they go by their import's.

    @classmethod
    def between(cls, member: Member, start: datetime | None, end: datetime | None) -> "Traces":
        """With neither bound, visits of unknown date count too."""
        during = (Q(at__gte=start) if start else Q()) & (Q(at__lt=end) if end else Q())
        imports = member.imports.alias(at=F("started_at")).filter(during)
        return cls(
            member,
            Visit.objects.filter(during, page__member=member),
            member.searches.filter(during),
            Open.objects.filter(during, membership__member=member),
            Skip.objects.filter(source__in=imports),
        )

    @classmethod
    def expired(cls, member: Member, days: int) -> "Traces":
        """Older than this, except what the member bookmarked or shared on purpose."""
        end = timezone.now() - timedelta(days=days)
        old = cls.between(member, None, end)
        came_with_it = Q(source=OuterRef("source")) | Q(source__isnull=True)
        saved = Bookmark.objects.filter(came_with_it, page=OuterRef("page"))
        is_old = Q(at__lt=end) | Q(at=None, source__started_at__lt=end)
        return cls(
            member,
            Visit.objects.filter(is_old, ~Exists(saved), page__member=member),
            old.searches.exclude(opens__is_share=True),
            old.opens.filter(is_share=False),
            old.skips,
        )

    def forget(self) -> None:
        for batch in _with_rests(self.searches):
            forget_searches(self.member, Search.objects.filter(pk__in=batch))
        withdraw_opens(self.opens)
        self.skips.exclude(label="").update(label="")
        for batch in _with_rests(self.visits.order_by("page")):
            with transaction.atomic():
                # An earlier search also notes that its recommendation was opened.
                Recommendation.objects.filter(is_opened=True, search__visits__in=batch).delete()
                forget_visits(self.member, Visit.objects.filter(pk__in=batch))


def expiry_days(member: Member) -> int | None:
    return Expiry.objects.filter(member=member).values_list("days", flat=True).first()


def set_expiry(member: Member, days: int | None) -> None:
    if days is None:
        Expiry.objects.filter(member=member).delete()
    else:
        Expiry.objects.update_or_create(member=member, defaults={"days": days})
        Traces.expired(member, days).forget()


def _with_rests(rows: QuerySet[Any]) -> Iterator[list[int]]:
    """Their ids, with a rest after each batch: forgetting ten years must not stop other writers."""
    for ids in batches(list(rows.values_list("pk", flat=True)), FORGET_BATCH):
        began = time.monotonic()
        yield ids
        time.sleep((time.monotonic() - began) * REST)

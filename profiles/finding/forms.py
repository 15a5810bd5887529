from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, OuterRef
from django.utils import timezone

from community.forms import clean_site
from community.models import Member
from community.models.observations import MAX_QUERY_LENGTH
from kith.bulk import listed
from kith.forms import LineField
from pages import index
from pages.query import Filters
from profiles.finding.forgetting import MAX_EXPIRY_DAYS
from profiles.finding.shelf import shelf_of
from profiles.models.history import PageQuerySet
from profiles.models.imports import Bookmark

PERIODS = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(days=7),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
PERIOD_CHOICES = [(name, f"Past {name}") for name in PERIODS]
EXPIRIES = {
    "": "Until I forget it",
    7: "For a week",
    30: "For a month",
    90: "For three months",
    365: "For a year",
    1095: "For three years",
}


class SiteField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        return clean_site(text) if text else ""


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"})
    default_validators = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))]


class HistoryForm(forms.Form):
    q = LineField(max_length=MAX_QUERY_LENGTH, required=False)
    site = SiteField(required=False)
    when = forms.ChoiceField(
        choices=[("", "Any time"), *PERIOD_CHOICES, ("older", "Older")], required=False
    )
    saved = forms.BooleanField(required=False)

    def pages(self, member: Member) -> PageQuerySet | None:
        """The pages that pass the filters, or None if no filter is set."""
        site, when, saved = (self.cleaned_data[name] for name in ["site", "when", "saved"])
        pages = member.pages.all()
        if when == "older":
            pages = pages.exclude(visited_at__gte=timezone.now() - PERIODS["year"])
        elif when:
            pages = pages.filter(visited_at__gte=timezone.now() - PERIODS[when])
        if site:
            on_site = index.search(shelf_of(member.pk), Filters(sites=(site,))).numbers
            pages = pages.filter(pk__in=listed(on_site.tolist()))
        if saved:
            pages = pages.filter(Exists(Bookmark.objects.filter(page=OuterRef("pk"))))
        return pages if site or when or saved else None


class SiteForm(forms.Form):
    site = SiteField(help_text="Such as example.org. Its subdomains count too.")


class PeriodForm(forms.Form):
    """Leaves `start` and `end` in the cleaned data. Either may be None."""

    period = forms.ChoiceField(
        label="Time", choices=[*PERIOD_CHOICES, ("all", "All time"), ("days", "Between two days")]
    )
    first = DayField(label="First day", required=False)
    last = DayField(label="Last day", required=False)
    zone = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def clean_zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.cleaned_data["zone"] or "UTC")
        except (KeyError, ValueError, OSError):
            return ZoneInfo("UTC")  # The confirmation names the zone.

    def clean(self) -> None:
        if self.errors:
            return
        period, first, last, zone = (self.cleaned_data[name] for name in self.fields)
        start = end = None
        if period in PERIODS:
            start = timezone.now() - PERIODS[period]
        elif period == "days":
            if not (first and last and first <= last):
                raise ValidationError("Give a first day, and a last day that is not before it.")
            start = datetime.combine(first, time(), zone)
            end = datetime.combine(last + timedelta(days=1), time(), zone)
        self.cleaned_data.update(start=start, end=end)


class ExpiryForm(forms.Form):
    days = forms.IntegerField(
        label="Keep my history",
        min_value=1,
        max_value=MAX_EXPIRY_DAYS,
        required=False,
        help_text="Older visits, searches and opens go. Bookmarks and links that you shared stay.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        days = self.initial.get("days")  # The API can set any number.
        current = {days: f"For {days} days"} if days and days not in EXPIRIES else {}
        self.fields["days"].widget = forms.Select(choices=list((EXPIRIES | current).items()))

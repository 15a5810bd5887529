"""Each way of forgetting shows how much would go on a GET, and does it on a POST."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render

from community.http import MemberRequest
from profiles.finding import forgetting
from profiles.finding.forgetting import Traces
from profiles.finding.forms import ExpiryForm, PeriodForm, SiteForm


def choose(request: MemberRequest, **refused: Form) -> HttpResponse:
    expiry = ExpiryForm(initial={"days": forgetting.expiry_days(request.user)})
    forms = {"site": SiteForm(), "period": PeriodForm(), "expiry": expiry}
    return render(request, "finding/forget.html", forms | refused, status=400 if refused else 200)


def forget_site(request: MemberRequest) -> HttpResponse:
    form = SiteForm(request.GET)
    if not form.is_valid():
        return choose(request, site=form)
    site = form.cleaned_data["site"]
    if request.method != "POST":
        count = forgetting.on_site(request.user.pages.all(), site).count()
        return render(request, "finding/confirm_site.html", {"site": site, "count": count})
    forgetting.forget_site(request.user, site)
    return _done(request, "The site is forgotten.")


def forget_period(request: MemberRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    if not form.is_valid():
        return choose(request, period=form)
    traces = Traces.between(request.user, form.cleaned_data["start"], form.cleaned_data["end"])
    if request.method != "POST":
        return _confirm(request, traces, form.cleaned_data)
    traces.forget()
    return _done(request, "That time is forgotten.")


def set_expiry(request: MemberRequest) -> HttpResponse:
    form = ExpiryForm(request.GET)
    if not form.is_valid():
        return choose(request, expiry=form)
    days = form.cleaned_data["days"]
    if request.method != "POST":
        traces = Traces.expired(request.user, days) if days else None
        return _confirm(request, traces, {"days": days})
    forgetting.set_expiry(request.user, days)
    how_long = f"for {days:,} days" if days else "until you forget it"
    return _done(request, f"Your history is kept {how_long}.")


def _confirm(request: MemberRequest, traces: Traces | None, choice: dict[str, Any]) -> HttpResponse:
    return render(request, "finding/confirm_time.html", {"traces": traces, **choice})


def _done(request: MemberRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("finding:history")

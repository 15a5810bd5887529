"""The pages around searching: home, first steps, status, and the browser's address bar."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from community.engines import engines_for
from community.forms import SharingForm
from community.http import MemberRequest
from community.models import Member
from kith.models import Job
from pages import model
from profiles.scouting.overview import for_you
from search import suggesting


def home(request: MemberRequest) -> HttpResponse:
    is_new = not request.user.searches.exists()
    return render(request, "search/home.html", {"is_new": is_new, **for_you(request.user)})


def welcome(request: MemberRequest) -> HttpResponse:
    membership = request.user.membership
    context = {
        "membership": membership,
        "form": SharingForm(initial={"sharing": membership.sharing}) if membership else None,
        "base_url": settings.BASE_URL,
    }
    return render(request, "search/welcome.html", context)


def status(request: MemberRequest) -> HttpResponse:
    membership = request.user.membership
    context = {
        "engines": engines_for(membership.community if membership else None),
        "has_model": model.is_present(),
        "wants_model": model.is_wanted(),
        "pending_jobs": Job.objects.pending().count(),
    }
    return render(request, "search/status.html", context)


@login_not_required
def opensearch(request: HttpRequest) -> HttpResponse:
    content_type = "application/opensearchdescription+xml"
    return render(request, "search/opensearch.xml", {"base_url": settings.BASE_URL}, content_type)


@login_not_required  # Browsers may ask without cookies, and cannot follow a redirect to sign in.
@never_cache
def suggest(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "")
    found = suggesting.suggest(request.user, typed) if isinstance(request.user, Member) else []
    return JsonResponse([typed, found], safe=False, content_type="application/x-suggestions+json")

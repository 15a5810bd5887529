import sys

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from kith import outages


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


def problem(request: HttpRequest, title: str, advice: str, *, status: int) -> HttpResponse:
    """A page that says what went wrong and what to do about it."""
    return render(request, "problem.html", {"title": title, "advice": advice}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """It renders without the request, whose member would have to be read from the database."""
    error = sys.exception()
    if outages.is_nul_refused(error):
        return defaults.bad_request(request, ValueError())
    explanation = outages.explain(error)
    if explanation is None:
        return defaults.server_error(request)
    headers = {"Retry-After": "5"}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": explanation}, status=503, headers=headers)
    page = render_to_string("503.html", {"explanation": explanation})
    return HttpResponse(page, status=503, headers=headers)

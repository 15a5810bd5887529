from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


def problem(request: HttpRequest, title: str, advice: str, *, status: int) -> HttpResponse:
    """A page that says what went wrong and what to do about it."""
    return render(request, "problem.html", {"title": title, "advice": advice}, status=status)

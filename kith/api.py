"""The root of /api/v1. The apps bring the routes."""

import json
import re
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver
from django.utils.module_loading import import_string
from ninja import NinjaAPI, Schema
from ninja.parser import Parser

from kith.api_docs import ReferencePage
from kith.models import Job
from kith.ratelimit import RateLimitedError

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class StorableParser(Parser):
    """JSON can hold half of an emoji, as when a script cuts a text short. No database can."""

    def parse_body(self, request: HttpRequest) -> Any:
        spelled_out = json.dumps(super().parse_body(request), ensure_ascii=False)
        return json.loads(_LONE_SURROGATE.sub(" ", spelled_out))


api = NinjaAPI(
    title="Kith",
    version="1",
    urls_namespace="api",
    auth=import_string(settings.API_AUTH),
    docs=ReferencePage(),
    parser=StorableParser(),
)


class Status(Schema):
    pending_jobs: int


@api.get("/status", response=Status)
def status(request: HttpRequest) -> Status:
    """How much background work is due or running."""
    return Status(pending_jobs=Job.objects.pending().count())


@api.exception_handler(RateLimitedError)
def too_many_requests(request: HttpRequest, error: RateLimitedError) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=429)
    response["Retry-After"] = error.retry_after
    return response


@api.exception_handler(ValidationError)
def refused(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return api.create_response(request, {"detail": " ".join(error.messages)}, status=400)


@api.exception_handler(RequestDataTooBig)
def too_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    detail = f"A request may be {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB at most."
    return api.create_response(request, {"detail": detail}, status=413)


def urls() -> tuple[list[URLPattern | URLResolver], str, str]:
    for router in settings.API_ROUTERS:
        api.add_router("", router)
    patterns, app_name, namespace = api.urls
    for pattern in patterns:
        if isinstance(pattern, URLPattern):
            # The API checks its own tokens, and must answer 401 rather than redirect.
            login_not_required(pattern.callback)
    return patterns, app_name, namespace

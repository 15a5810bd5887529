import pydantic
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from community.peers import hosting, protocol
from kith import ratelimit


@login_not_required
@csrf_exempt
@require_POST
@never_cache
def receive_scout(request: HttpRequest, kind: protocol.Kind) -> HttpResponse:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    guest = hosting.guest_with_token(token)
    if guest is None:
        return _refusal(401, "That token is not known here.", {"WWW-Authenticate": "Bearer"})
    try:
        ratelimit.spend("visits", guest.pk, limit=protocol.VISITS_PER_MINUTE)
    except ratelimit.RateLimitedError as error:
        return _refusal(429, str(error), {"Retry-After": str(error.retry_after)})
    body = request.read(protocol.MAX_REQUEST_BYTES + 1)
    if len(body) > protocol.MAX_REQUEST_BYTES:
        return _refusal(413, f"A visit may be {protocol.MAX_REQUEST_BYTES // 1024} kB at most.")
    try:
        visit = protocol.Visit.model_validate_json(body)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        return _refusal(400, ": ".join([*map(str, first["loc"][:1]), first["msg"]]))
    reply = hosting.receive(guest, kind, visit)
    return HttpResponse(reply.model_dump_json(), content_type="application/json")


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)

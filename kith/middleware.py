from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from kith.ratelimit import RateLimitedError
from kith.views import problem

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)


class ProtectiveHeadersMiddleware(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Nearly every page is one member's, so no shared cache may keep it.
        response.setdefault("Cache-Control", "private")
        return response


class RefusalMiddleware(MiddlewareMixin):
    """Shows an action's refusal as a page, where no form has shown it."""

    async_capable = False  # As the innermost middleware, it makes the others run in its thread.

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, ValidationError):
            return problem(request, "Kith cannot do that", " ".join(error.messages), status=400)
        if isinstance(error, RateLimitedError):
            response = problem(request, "Too many requests", str(error), status=429)
            response["Retry-After"] = error.retry_after
            return response
        return None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # Signing in turns the form that led there into a GET, and a bare 405 has no page.
        if response.status_code == 405 and "text/html" in request.headers.get("Accept", ""):
            advice = "You may have been signed out. Go back and press the button again."
            response = problem(request, "That did not go through", advice, status=405)
        return response

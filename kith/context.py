from django.conf import settings
from django.http import HttpRequest


def ways_to_sign_in(request: HttpRequest) -> dict[str, bool]:
    return {"has_passwords": settings.PASSWORDS, "has_single_sign_on": bool(settings.OIDC_ISSUER)}

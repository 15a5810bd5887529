"""Signing in by OpenID Connect. An identity is matched by its subject, never by name or address."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from requests import RequestException

from community.actions import joining
from community.models import Community, Member


@login_not_required
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    """allauth's view, which lets an unreachable provider end in a server error."""
    try:
        response: HttpResponse = oidc.login(request, provider_id)
    except RequestException:
        return render(request, "socialaccount/authentication_error.html", status=502)
    return response


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]  # allauth is untyped.
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return True  # The provider decides who belongs.

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Member:
        member: Member = super().populate_user(request, sociallogin, data)
        wanted = data.get("username") or data.get("name") or data.get("email") or ""
        member.username = get_adapter().generate_unique_username([wanted, "member"])
        return member

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Member:
        member: Member = super().save_user(request, sociallogin, form)
        # Only on the first sign-in, so that leaving or being removed lasts.
        for community in Community.objects.filter(slug__in=settings.OIDC_COMMUNITIES):
            joining.join(member, community)
        return member

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("community:account")

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from community.models import Member
from kith.prepared import Prepared


class MemberBackend(AuthenticationBackend):  # type: ignore[misc]  # allauth is untyped.
    def get_user(self, user_id: int) -> Member | None:
        return _active_member.first(user_id)


@Prepared
def _active_member(pk: int) -> QuerySet[Member]:
    return Member.objects.filter(pk=pk, is_active=True)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": "That name and password do not match.",
        "too_many_login_attempts": "Too many failed attempts. Try again in five minutes.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False  # People join by invitation.

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        if not settings.PASSWORDS:
            raise forms.ValidationError("Passwords are switched off on this server.")
        super().pre_authenticate(request, **credentials)

    def is_safe_url(self, url: str) -> bool:
        # A result's link leads to another site, which the content security policy forbids after a
        # form. The browser would stay on the sign-in page, as if nothing had been pressed.
        is_result = url.startswith(f"{reverse('community:open')}?")
        return not is_result and bool(super().is_safe_url(url))

    def add_message(self, *args: object, **kwargs: object) -> None:
        """Leave out "Successfully signed in" and its like: the page shows as much."""


def _plain(form: forms.Form) -> None:
    """Drop allauth's placeholders, which repeat the labels, and its links to reset by mail."""
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)
        field.help_text = ""


class SignInForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self)
        self.fields["login"].label = "Name"
        self.fields["login"].widget.attrs["autofocus"] = True


class ChangePasswordForm(allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self)

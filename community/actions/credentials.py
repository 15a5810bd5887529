"""API tokens and password-reset links."""

import hashlib
import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from community.actions.notices import notify
from community.models import Member
from kith.prepared import Prepared


def create_token(member: Member, name: str) -> str:
    """Only the digest is stored, so this is the one chance to see the token."""
    token = f"kith_{secrets.token_urlsafe(32)}"
    member.api_tokens.create(name=name, digest=digest_of(token))
    return token


def member_with_token(token: str) -> Member | None:
    return _token_holder.first(digest_of(token))


@Prepared
def _token_holder(digest: str) -> QuerySet[Member]:
    return Member.objects.filter(api_tokens__digest=digest, is_active=True)


@transaction.atomic
def grant_token(member: Member) -> str:
    """A token that an administrator makes. Privacy rule 11: the member is told."""
    notify(member, "An administrator made an API token for your account.")
    return create_token(member, "Made by an administrator")


def grant_reset_link(member: Member) -> str:
    """A link that works once, for three days. Privacy rule 11: the member is told."""
    notify(member, "An administrator made a password-reset link for your account.")
    key = {"uidb36": user_pk_to_url_str(member), "key": default_token_generator.make_token(member)}
    return settings.BASE_URL + reverse("account_reset_password_from_key", kwargs=key)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()

from collections.abc import Callable
from typing import Any

from allauth.account.signals import password_changed, password_reset
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from community.actions import joining
from community.models import Member
from kith import live
from kith.signals import server_starting


@receiver(server_starting)
def offer_setup(say: Callable[[str], None], **_: Any) -> None:
    if joining.needs_setup():
        say("Open this one-time link to create the administrator and the first community:")
        say(f"\n    {joining.setup_link()}\n")


@receiver(user_logged_out)
def close_sockets_on_sign_out(request: HttpRequest, user: Member | None, **_: Any) -> None:
    request.session.flush()  # Django does so only after this signal, when sockets may have looked.
    close_sockets_of_ended_sessions(user)


@receiver([password_changed, password_reset])
def close_sockets_of_ended_sessions(user: Member | None, **_: Any) -> None:
    if user:
        live.publish_access_change(user.pk)

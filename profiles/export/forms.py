from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError

from community.models import Member
from kith import ratelimit

ATTEMPTS = 5
ATTEMPT_SECONDS = 5 * 60


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, member: Member, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.member = member
        # Someone who signs in through another service has no password, or has long not used it.
        self.has_password = settings.PASSWORDS and member.has_usable_password()
        if not self.has_password:
            self.fields["password"] = forms.CharField(label=f"Type your name, {member.username}")

    def clean_password(self) -> None:
        ratelimit.spend("attempts", self.member.pk, limit=ATTEMPTS, seconds=ATTEMPT_SECONDS)
        given = self.cleaned_data["password"]
        if not self.has_password:
            if given.casefold() != self.member.username.casefold():
                raise ValidationError("That is not your name.")
        elif not self.member.check_password(given):
            raise ValidationError("That is not your password.")

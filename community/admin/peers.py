from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.validators import RegexValidator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from community.experts import Probe
from community.models.peers import Guest, Peer
from community.peers import hosting, visiting
from pages.addresses import BadAddressError, parse_address


class PeerForm(forms.ModelForm[Peer]):
    token = forms.CharField(
        required=False,
        max_length=200,
        validators=[RegexValidator(r"^[!-~]+\Z", "A token has no spaces or accents.")],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="From that server’s administrator, who makes it under “Visiting servers”. "
        "Never shown again. Leave it empty to keep it. A new address needs it again.",
    )

    def clean_url(self) -> str:
        try:
            address = parse_address(self.cleaned_data["url"])
        except BadAddressError as error:
            raise forms.ValidationError(str(error)) from None
        if address.url.removesuffix("/") != address.origin:
            raise forms.ValidationError("Give only the server, as in https://kith.example.org")
        return address.origin

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("token") != "":
            return
        # Otherwise a stored token could be read by sending it to another server.
        if "url" in self.changed_data:
            self.add_error("token", "Enter the token for this address.")
        else:
            self.cleaned_data["token"] = self.instance.token


@admin.register(Peer)
class PeerAdmin(admin.ModelAdmin[Peer]):
    form = PeerForm
    fields = ["community", "name", "url", "token"]
    list_display = ["name", "community", "url", "health", "asked_at"]
    actions = ["test_selected"]

    def save_model(self, request: HttpRequest, obj: Peer, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        # After the commit, so that nobody's write waits for the network.
        transaction.on_commit(lambda: _test(request, [obj]))

    @admin.action(description="Test selected servers", permissions=["change"])
    def test_selected(self, request: HttpRequest, queryset: QuerySet[Peer]) -> None:
        _test(request, list(queryset))

    @admin.display
    def health(self, peer: Peer) -> str:
        return peer.problem or ("Answering" if peer.asked_at else "Not asked yet")


@admin.register(Guest)
class GuestAdmin(admin.ModelAdmin[Guest]):
    fields = ["community", "name", "may_consult_sites", "may_visit_rendezvous"]
    list_display = ["name", "community", "may_consult_sites", "may_visit_rendezvous"]

    def response_add(
        self, request: HttpRequest, obj: Guest, post_url_continue: str | None = None
    ) -> HttpResponse:
        """Shows the token on a page of its own, for a message would be stored in the session."""
        context = {
            **self.admin_site.each_context(request),
            "title": f"Token for {obj}",
            "base_url": settings.BASE_URL,
            "token": hosting.issue_token(obj),
        }
        return TemplateResponse(request, "experts/guest_token.html", context)


def _test(request: HttpRequest, peers: list[Peer]) -> None:
    visiting.ask(peers, Probe({}), "experts")
    for peer in peers:
        if peer.problem:
            messages.error(request, f"{peer} failed the test. {peer.problem}")
        else:
            messages.success(request, f"{peer} passed the test.")

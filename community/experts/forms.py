from django import forms

from community.experts.actions import MAX_PAGES, MAX_SECRET_LENGTH, USUAL_PAGES
from community.models.sites import MAX_NAME_LENGTH
from kith.forms import LineField
from pages.addresses import MAX_URL_LENGTH


class SiteForm(forms.Form):
    name = LineField(
        required=False, max_length=MAX_NAME_LENGTH, help_text="Members see it beside its pages."
    )
    max_pages = forms.IntegerField(
        label="Most pages to index",
        required=False,
        min_value=1,
        max_value=MAX_PAGES,
        widget=forms.NumberInput({"placeholder": USUAL_PAGES}),
    )
    secret = forms.CharField(
        label="Token or header",
        required=False,
        max_length=MAX_SECRET_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="For a site that wants visitors to sign in: a read-only token, or a header such "
        "as “Cookie: name=value”. Every member here can then find all that it may read. It goes "
        "to that site only, and is never shown again.",
    )


class NewSiteForm(SiteForm):
    url = LineField(
        label="Address",
        max_length=MAX_URL_LENGTH,
        help_text="Kith reads the pages beneath it, as in https://wiki.example.org/handbook/",
    )

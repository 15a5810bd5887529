import re
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.core.exceptions import ValidationError
from django.utils.html import format_html

from community.models import Member, Membership
from community.models.observations import MAX_NOTE_LENGTH, MAX_QUERY_LENGTH
from kith.forms import LineField, LinesField
from pages.addresses import MAX_URL_LENGTH, BadAddressError, parse_address
from pages.hits import MAX_TITLE_LENGTH, Hit
from pages.query import parse_site
from pages.text.terms import terms

# In running text, which may put it in brackets or end a sentence with it
_ADDRESS = re.compile(r"https?://(\([^\s()]*\)|[^\s()<>\"])+(?<![.,;:!?])")
_SHARING_EXPLAINED = {
    Membership.Sharing.NAMED: "Colleagues see what you opened, and may be told to ask you.",
    Membership.Sharing.ANONYMOUS: "Your opens help colleagues’ searches, with no name or time.",
    Membership.Sharing.NONE: "You see what colleagues found. They see nothing of yours.",
}


def explained(label: str, explanation: str) -> str:
    return format_html("{}<small>{}</small>", label, explanation)


class SharingForm(forms.Form):
    sharing = forms.ChoiceField(
        label="How should the results that you open count?",
        choices=[
            (choice.value, explained(choice.label, text))
            for choice, text in _SHARING_EXPLAINED.items()
        ],
        widget=forms.RadioSelect,
        help_text=(
            "No colleague ever sees your searches or your history. "
            "Whoever runs this server can read its database. If they pair it with another Kith, "
            "links that you contribute may be offered there, with no name."
        ),
    )


class NewMemberForm(UserCreationForm[Member]):
    sharing = SharingForm.base_fields["sharing"]

    class Meta:
        model = Member
        fields = ["username"]
        labels = {"username": "Your name"}
        help_texts = {"username": "What colleagues will see, and what you sign in with. No spaces."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs |= {"autocomplete": "username", "dir": "auto"}
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class FoundingForm(SharingForm):
    community = LineField(
        label="Your community", max_length=80, help_text="The name of your team, lab or class."
    )
    field_order = ["community", "sharing"]


class NewFounderForm(NewMemberForm):
    community = FoundingForm.base_fields["community"]
    field_order = ["username", "password1", "password2", "community", "sharing"]


class LeaveForm(forms.Form):
    links = forms.ChoiceField(
        label="What should happen to the links that you contributed?",
        choices=[
            (
                "keep",
                explained(
                    "They stay",
                    "Without your name. Kith keeps the search words that led to them, unseen, to "
                    "match them by. You cannot take either back later.",
                ),
            ),
            ("remove", explained("They go", "Colleagues stop seeing them at once.")),
        ],
        widget=forms.RadioSelect,
    )


class EmailForm(forms.ModelForm[Member]):
    class Meta:
        model = Member
        fields = ["email"]
        help_texts = {"email": "Optional. Kith writes only when a colleague asks or answers you."}


class TokenForm(forms.Form):
    name = LineField(label="What is the token for?", max_length=80)


class AlwaysPrivateForm(forms.Form):
    words = LinesField(
        label="Words", help_text="One word or phrase to a line. A search that has one is private."
    )
    sites = LinesField(
        label="Sites", help_text="One to a line, such as example.org. Its subdomains count too."
    )

    def clean_words(self) -> list[str]:
        for phrase in self.cleaned_data["words"]:
            if not terms(phrase):
                raise ValidationError(f"“{phrase}” has no letters or digits.")
        return [phrase.casefold() for phrase in self.cleaned_data["words"]]

    def clean_sites(self) -> list[str]:
        return list(dict.fromkeys(map(clean_site, self.cleaned_data["sites"])))


def clean_site(text: str) -> str:
    try:
        return parse_site(text)
    except BadAddressError:
        raise ValidationError(f"“{text}” is not the name of a site.") from None


class ExpertiseForm(forms.Form):
    word = LineField(max_length=40)
    confirmed = forms.BooleanField(required=False)


class QuestionForm(forms.Form):
    text = LineField(label="Your question", max_length=MAX_QUERY_LENGTH, rows=3)


class LinkForm(forms.Form):
    """Leaves a `hit` in the cleaned data, if there is an address."""

    url = forms.CharField(label="Address", max_length=MAX_URL_LENGTH, widget=forms.URLInput)
    title = LineField(label="Title", max_length=MAX_TITLE_LENGTH, required=False)

    def clean(self) -> None:
        if url := self.cleaned_data.get("url"):
            try:
                self.cleaned_data["hit"] = Hit.clean(url, self.cleaned_data.get("title", ""))
            except BadAddressError as error:
                self.add_error("url", str(error))


class ShareForm(LinkForm):
    note = LineField(
        label="Note",
        max_length=MAX_NOTE_LENGTH,
        required=False,
        rows=2,
        help_text="Optional. Say what it is good for, and colleagues will find it by those words.",
    )


class AnswerForm(ShareForm):
    field_order = ["note", "url", "title"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        note, url, title = (self.fields[name] for name in self.field_order)
        note.label, url.label, title.label = "Answer", "Link (optional)", "Its title (optional)"
        note.help_text = "If you give a link, your colleague may share both with the rest."
        url.required = False

    def clean(self) -> None:
        in_note = _ADDRESS.search(self.cleaned_data.get("note", ""))
        if in_note and self.cleaned_data.get("url") == "":
            with suppress(BadAddressError):
                self.cleaned_data["url"] = parse_address(in_note[0]).url
        super().clean()
        if not (self.errors or self.cleaned_data["url"] or self.cleaned_data["note"]):
            raise ValidationError("Give an answer, a link or both.")


class PinForm(LinkForm):
    words = LineField(
        label="Words",
        max_length=100,
        help_text="The link comes first in any search that has all of them.",
    )

    def clean_words(self) -> str:
        if not terms(self.cleaned_data["words"]):
            raise ValidationError("Give at least one word.")
        return str(self.cleaned_data["words"])

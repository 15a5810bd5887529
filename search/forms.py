from django import forms
from django.core.exceptions import ValidationError

from community.forms import clean_site
from pages.addresses import BadAddressError, parse_address
from search.bangs import fill
from search.models import SiteRule

MAX_PAGE = 10
LANGUAGE_PATTERN = r"^([a-z]{2}(-[A-Z]{2})?)?$"

TABS = {"": "All", "community": "Community", "mine": "Mine"}
TIMES = {
    "": "Any time",
    "day": "Past day",
    "week": "Past week",
    "month": "Past month",
    "year": "Past year",
}
SAFE_SEARCH = {
    "moderate": "Safe search: moderate",
    "strict": "Safe search: strict",
    "off": "Safe search: off",
}
LANGUAGES = {
    "": "Any language",
    "ar": "العربية",
    "de": "Deutsch",
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "he": "עברית",
    "hi": "हिन्दी",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt": "Português",
    "ru": "Русский",
    "sv": "Svenska",
    "tr": "Türkçe",
    "uk": "Українська",
    "zh": "中文",
}


class OptionsForm(forms.Form):
    """Everything in a results page's address but the query."""

    tab = forms.ChoiceField(choices=TABS.items(), required=False)
    page = forms.IntegerField(min_value=1, max_value=MAX_PAGE, required=False)
    time = forms.ChoiceField(choices=TIMES.items(), required=False)
    lang = forms.RegexField(LANGUAGE_PATTERN, required=False)
    safe = forms.ChoiceField(choices=SAFE_SEARCH.items(), required=False)


class SiteRuleForm(forms.Form):
    site = forms.CharField(max_length=253)
    effect = forms.ChoiceField(choices=SiteRule.Effect, required=False)
    community = forms.CharField(required=False)  # A slug, for a moderator's rule

    def clean_site(self) -> str:
        return clean_site(self.cleaned_data["site"])


class BangForm(forms.Form):
    name = forms.RegexField(
        r"^!?[A-Za-z0-9_-]{1,20}$",
        help_text="Such as !wiki.",
        error_messages={"invalid": "Use up to 20 letters and digits."},
    )
    template = forms.CharField(
        label="Address",
        max_length=500,
        help_text="With %s where the words go, such as https://wiki.example.org/?search=%s",
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"].removeprefix("!").lower()
        if name == "p":
            raise ValidationError("!p makes a search private, so it cannot be changed.")
        return name

    def clean_template(self) -> str:
        template: str = self.cleaned_data["template"]
        if "%s" not in template:
            raise ValidationError("Put %s where the words go.")
        try:
            # Otherwise a link to a search could send the member to any site.
            if parse_address(fill(template, "a")).host != parse_address(fill(template, "b")).host:
                raise ValidationError("The words must go after the site's name.")
        except BadAddressError as error:
            raise ValidationError(str(error)) from None
        return template

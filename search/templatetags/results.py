from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from pages.text.snippets import highlight

register = template.Library()
register.filter("highlight", highlight)


@register.filter
def options(choices: dict[str, str], chosen: str) -> SafeString:
    rows = ((value, " selected" * (value == chosen), label) for value, label in choices.items())
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)

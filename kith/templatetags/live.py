from datetime import timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

# The view read its rows a moment before this tag runs, and an event is stamped before it commits.
OVERLAP = timedelta(seconds=2)


@register.simple_tag
def live(watch: str, key: object = "") -> SafeString:
    """The attributes that make an element a live region, filled by the named watch."""
    since = (timezone.now() - OVERLAP).isoformat()
    return format_html('data-live="{}" data-key="{}" data-since="{}"', watch, key, since)

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, view: str, *arguments: Any) -> SafeString:
    """A link in a row of tabs, marked if it is the page being shown."""
    url = reverse(view, args=arguments)
    current = mark_safe(' aria-current="page"' if url == context.request.path else "")
    return format_html('<a href="{}"{}>{}</a>', url, current, label)

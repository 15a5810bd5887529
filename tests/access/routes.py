import re

from django.urls import URLResolver, get_resolver

from kith.api import api


def page_routes(patterns=None, prefix="/"):
    """Every route outside admin and the API's calls, with parameters written as {name}."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = re.sub(
            r"<(?:\w+:)?(\w+)>", r"{\1}", re.sub(r"\(\?P(<\w+>).*?\)", r"\1", str(entry.pattern))
        )
        route = prefix + route.strip("^$")
        if not isinstance(entry, URLResolver):
            yield route
        elif entry.namespace not in {"admin", "api"}:
            yield from page_routes(entry.url_patterns, route)


def api_calls():
    for path, operations in api.get_openapi_schema()["paths"].items():
        for method in operations:
            yield f"{method.upper()} {path.removeprefix('/api/v1')}"

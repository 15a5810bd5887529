"""The API's reference page, from its OpenAPI schema. Swagger UI cannot run under Kith's CSP."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Schema = dict[str, Any]


class ReferencePage(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **_: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        calls = [
            {
                "method": method,
                "path": path,
                **_describe(operation, schema["components"]["schemas"]),
            }
            for path, operations in schema["paths"].items()
            for method, operation in operations.items()
        ]
        return render(request, "api.html", {"calls": calls})


def _describe(operation: Schema, named: Schema) -> Schema:
    def shape_of(message: Schema) -> str:
        return " or ".join(
            _shape(form["schema"], named) for form in message.get("content", {}).values()
        )

    status, reply = next(iter(operation["responses"].items()))
    return {
        "description": operation.get("description", ""),
        "parameters": [
            _field(parameter["name"], parameter["required"], _shape(parameter["schema"], named))
            for parameter in operation["parameters"]
        ],
        "body": shape_of(operation.get("requestBody", {})),
        "status": status,
        "reply": shape_of(reply),
    }


def _shape(schema: Schema, named: Schema) -> str:
    """A schema in the style of a TypeScript type."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        # Inside itself, a schema is an ellipsis.
        return _shape(named[name], {**named, name: {"type": "…"}})
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(_shape(option, named) for option in schema["anyOf"])
    if "items" in schema:
        return f"[{_shape(schema['items'], named)}]"
    if "properties" in schema:
        fields = [
            _field(name, name in schema.get("required", []), _shape(value, named))
            for name, value in schema["properties"].items()
        ]
        return f"{{{', '.join(fields)}}}"
    return str(schema.get("format") or schema.get("type", "any"))


def _field(name: str, is_required: bool, shape: str) -> str:
    return f"{name}{'' if is_required else '?'}: {shape}"

import asyncio
from collections.abc import Sequence
from typing import Any

from asgiref.sync import async_to_sync
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from community.models.engines import AddedEngine
from pages.engines import Engine, Query, engines_from_settings, probe
from pages.engines.fusion import Answer
from pages.engines.health import health_of

TEST_QUERY = Query("search engine")


class EngineForm(forms.ModelForm[AddedEngine]):
    key = forms.CharField(
        required=False,
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Never shown again. Leave it empty to keep it. A new address needs it again.",
    )

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        # Otherwise a stored key could be read by sending it to another server.
        if not data.get("key") and {"kind", "url"}.isdisjoint(self.changed_data):
            data["key"] = self.instance.key
        if data.get("is_for_everyone") and data.get("communities"):
            self.add_error("communities", "Choose some communities or every community, not both.")


@admin.register(AddedEngine)
class EngineAdmin(admin.ModelAdmin[AddedEngine]):
    form = EngineForm
    fieldsets = [
        (None, {"fields": ["name", "kind", "url", "key", "username"]}),
        ("Who searches with it", {"fields": ["is_for_everyone", "communities", "is_standby"]}),
    ]
    list_display = ["name", "kind", "used_by", "role", "health", "latency"]
    filter_horizontal = ["communities"]
    actions = ["test_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AddedEngine]:
        return super().get_queryset(request).prefetch_related("communities")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.test_settings_view))
        return [path("test/", view, name="community_addedengine_test"), *super().get_urls()]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        rows = [(item.name, _health(item), _latency(item)) for item in engines_from_settings()]
        return super().changelist_view(request, {"title": "Engines", "from_settings": rows})

    def save_model(self, request: HttpRequest, obj: AddedEngine, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not (obj.is_for_everyone or form.cleaned_data["communities"]):
            messages.warning(request, f"Nobody searches with {obj} until you choose communities.")
        # After the commit, so that nobody's write waits for the network.
        transaction.on_commit(lambda: _test(request, [obj.as_engine()]))

    def test_settings_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        _test(request, engines_from_settings())
        return redirect("admin:community_addedengine_changelist")

    @admin.action(description="Test selected engines", permissions=["change"])
    def test_selected(self, request: HttpRequest, queryset: QuerySet[AddedEngine]) -> None:
        _test(request, [row.as_engine() for row in queryset])

    @admin.display
    def used_by(self, row: AddedEngine) -> str:
        names = ", ".join(community.name for community in row.communities.all())
        return "Every community" if row.is_for_everyone else names or "Nobody yet"

    @admin.display
    def role(self, row: AddedEngine) -> str:
        return "Standby" if row.is_standby else "Always asked"

    @admin.display
    def health(self, row: AddedEngine) -> str:
        return _health(row.as_engine())

    @admin.display(description="median latency")
    def latency(self, row: AddedEngine) -> str:
        return _latency(row.as_engine())


def _health(engine: Engine) -> str:
    health = health_of(engine)
    if health.error:
        return f"{'Paused' if health.is_paused else 'Failing'}. {health.error}"
    return "Answering" if health.latencies else "Not asked yet"


def _latency(engine: Engine) -> str:
    seconds = health_of(engine).median_seconds
    return "–" if seconds is None else f"{seconds * 1000:,.0f} ms"


def _test(request: HttpRequest, engines: Sequence[Engine]) -> None:
    async def probe_all() -> list[Answer]:
        return await asyncio.gather(*(probe(engine, TEST_QUERY) for engine in engines))

    for answer in async_to_sync(probe_all)():
        name = answer.engine.name
        if answer.error:
            messages.error(request, f"{name} failed the test. {answer.error}")
        else:
            found = f"Results for “{TEST_QUERY.text}”: {len(answer.hits)}"
            messages.success(request, f"{name} passed the test. {found}.")

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from kith.models import Job

admin.site.site_header = admin.site.site_title = "Kith administration"
admin.site.index_title = ""
# Admin's own sign-in form has no throttling.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]


@admin.register(Job)
class JobAdmin(admin.ModelAdmin[Job]):
    """Privacy rule 1: a job shows its kind and its error's class, never its arguments."""

    list_display = fields = ("kind", "state", "attempts", "error", "due_at")
    list_filter = ["state"]
    ordering = ["state", "due_at"]  # Failed jobs come first.
    actions = ["retry"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        """A job that waits may be the next backup, or a member's import."""
        is_spent = obj is None or obj.state == Job.State.FAILED
        return is_spent and super().has_delete_permission(request, obj)

    @admin.action(description="Try selected failed jobs again")
    def retry(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        count = queryset.filter(state=Job.State.FAILED).update(
            state=Job.State.WAITING, attempts=0, due_at=timezone.now()
        )
        self.message_user(request, f"Queued again: {count}.")

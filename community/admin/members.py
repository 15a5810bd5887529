"""Members, communities, memberships and invitations. Privacy rule 1: nothing private is here."""

from typing import Any, TypeVar

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from community.actions import credentials, joining
from community.models import Community, Invitation, Member, Membership

ModelT = TypeVar("ModelT", bound=Model)

admin.site.unregister(Group)  # There are two roles, and each is a tick box.
# With these, an administrator could sign in as a member without their being told.
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken])


class DiscreetAdmin(admin.ModelAdmin[ModelT]):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts only: Django would list the title of every page in a member's history."""
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        return [str(chosen) for chosen in objs], counts, set(), protected

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ModelT]) -> None:
        for chosen in queryset:
            self.delete_model(request, chosen)


class MemberForm(forms.ModelForm[Member]):
    class Meta:
        labels = {"is_superuser": "Administrator"}
        help_texts = {
            "is_superuser": "May use this administration site.",
            "is_active": "A deactivated member cannot sign in, and is not named or recommended.",
        }


@admin.register(Member)
class MemberAdmin(DiscreetAdmin[Member]):
    form = MemberForm
    # Not the address: whoever sets it is mailed the member's questions.
    fields = ["username", "is_active", "is_superuser"]
    list_display = ["username", "is_active", "is_superuser", "date_joined"]
    list_filter = ["is_active", "is_superuser", "memberships__community"]
    search_fields = ["username"]
    ordering = ["username"]
    actions = ["make_reset_link", "deactivate"]

    def get_readonly_fields(self, request: HttpRequest, obj: Member | None = None) -> list[str]:
        # So that the last administrator cannot lock everybody out.
        return ["is_active", "is_superuser"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser
        if not change:
            obj.set_unusable_password()
        obj.save()
        if not change:
            self._show_reset_link(request, obj)
        elif "is_active" in form.changed_data:
            joining.set_active(obj, active=obj.is_active)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load every row of a history in order to count them."""
        counts = {}
        for relation in Member._meta.related_objects:
            rows = relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": objs})
            if count := rows.count():
                counts[rows.model._meta.verbose_name_plural] = count
        return [str(chosen) for chosen in objs], counts, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Without Django's transaction around it, which would stop every other writer."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def delete_model(self, request: HttpRequest, obj: Member) -> None:
        if obj != request.user:
            joining.delete_member(obj)

    @admin.action(description="Make a password-reset link")
    def make_reset_link(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        for member in queryset:
            self._show_reset_link(request, member)

    @admin.action(description="Deactivate selected members")
    def deactivate(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        others = [member for member in queryset if member != request.user]
        for member in others:
            joining.set_active(member, active=False)
        self.message_user(request, f"Deactivated: {len(others)}. You cannot deactivate yourself.")

    def _show_reset_link(self, request: HttpRequest, member: Member) -> None:
        link = credentials.grant_reset_link(member)
        text = "Give {} this link for setting a password. It works once, for three days: {}"
        self.message_user(request, format_html(text, member, link))


@admin.register(Community)
class CommunityAdmin(DiscreetAdmin[Community]):
    list_display = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}

    def delete_model(self, request: HttpRequest, obj: Community) -> None:
        joining.dissolve(obj)


@admin.register(Membership)
class MembershipAdmin(DiscreetAdmin[Membership]):
    """How a member shares is theirs to choose, and is not shown here."""

    fields = ["member", "community", "is_moderator"]
    list_display = ["member", "community", "is_moderator", "joined_at"]
    list_editable = ["is_moderator"]
    list_filter = ["community", "is_moderator"]
    search_fields = ["member__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        return (
            super().get_queryset(request).exclude(member=None).select_related("member", "community")
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["member", "community"] if obj else []  # Or its opens would move with it.

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["is_moderator"])
        else:
            assert obj.member is not None
            obj.pk = joining.enrol(obj.member, obj.community, moderator=obj.is_moderator).pk

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        if joining.remove(obj):
            told = f"The open invitations to {obj.community} are withdrawn, or they could rejoin."
            self.message_user(request, told, messages.WARNING)


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["community", "link", "expires_at", "uses_left"]
    list_filter = ["community"]

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        obj.save()
        self.message_user(request, f"People join at {obj.link}")
        if obj.advice:
            self.message_user(request, obj.advice, messages.WARNING)

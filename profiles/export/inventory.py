"""What is stored about a member. Columns are listed one by one, so that no secret slips in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.apps import apps

from community.models import Member
from kith.bulk import batches

ACCOUNT = ["username", "email", "date_joined", "last_login", "is_superuser"]
ACCOUNT += ["private_words", "private_sites"]


@dataclass(frozen=True)
class Section:
    model: str
    owner: str  # The path from the model to the member
    columns: str
    renamed: dict[str, str] = field(default_factory=dict)  # More columns, each with its path
    batch: int = 500

    def rows(self, member: Member) -> Iterator[dict[str, Any]]:
        """A batch at a time, with no query left open while a slow download catches up."""
        table = apps.get_model(self.model)._default_manager
        mine = table.filter(**{self.owner: member}).values_list("pk", flat=True)
        ids = np.sort(np.fromiter(mine.iterator(), np.int64))
        paths = {name: name for name in self.columns.split()} | self.renamed
        for batch in batches(map(int, ids), self.batch):
            for values in table.filter(pk__in=batch).order_by("pk").values_list(*paths.values()):
                yield dict(zip(paths, values, strict=True))


_QUESTION = "text asked_at url title note answered_at"

SECTIONS = {
    "memberships": Section(
        "community.Membership",
        "member",
        "sharing is_moderator expertise declined_expertise joined_at",
        {"community": "community__slug"},
    ),
    "api_tokens": Section("community.ApiToken", "member", "name created_at"),
    "sign_ins": Section(
        "socialaccount.SocialAccount", "user", "provider uid date_joined last_login"
    ),
    "notices": Section("community.Notice", "member", "text at"),
    "searches": Section(
        "community.Search",
        "member",
        "id text at is_shared",
        {"community": "membership__community__slug"},
    ),
    "opens": Section(
        "community.Open",
        "membership__member",
        "search at is_named is_share note",
        {"community": "membership__community__slug", "url": "link__url", "title": "link__title"},
    ),
    # Not who provided them: some of those colleagues are unnamed.
    "recommendations": Section(
        "community.Recommendation",
        "search__member",
        "search is_opened is_useful",
        {"url": "link__url"},
    ),
    "questions_asked": Section(
        "community.Question", "asker__member", _QUESTION, {"to": "colleague__member__username"}
    ),
    "questions_received": Section(
        "community.Question", "colleague__member", _QUESTION, {"from": "asker__member__username"}
    ),
    "expiry": Section("profiles.Expiry", "member", "days"),
    "pages": Section("profiles.Page", "member", "id url title visited_at reading read_at"),
    "texts": Section("profiles.Content", "page__member", "page text", batch=50),
    "visits": Section("profiles.Visit", "page__member", "page at search", {"import": "source"}),
    "bookmarks": Section(
        "profiles.Bookmark", "page__member", "page folder tags note added_at", {"import": "source"}
    ),
    "imports": Section(
        "profiles.Import",
        "member",
        "id file_name format state started_at reads_pages imported duplicates skipped failure",
    ),
    "skipped_in_imports": Section(
        "profiles.Skip", "source__member", "place reason label", {"import": "source"}
    ),
    "interest_settings": Section("profiles.Profile", "member", "breaks_ties"),
    "interests": Section(
        "profiles.Interest",
        "member",
        "id parent name title words kind is_resting is_pinned is_muted",
    ),
    "pages_in_interests": Section("profiles.Placement", "member", "page interest reason"),
    "interest_log": Section("profiles.LogEntry", "member", "act interest page at"),
    "scout_settings": Section("profiles.Scouting", "member", "goes_outside day trips_that_day"),
    "scouts": Section(
        "profiles.Scout",
        "interest__member",
        "interest kind trips brought followed dismissed memory",
    ),
    "finds": Section(
        "profiles.Find",
        "member",
        "url title snippet found_at interest kind origin source words is_followed",
    ),
    "dismissed_finds": Section("profiles.Dismissal", "member", "key"),
    "site_rules": Section("search.SiteRule", "member", "site effect"),
    "bangs": Section("search.Bang", "member", "name template"),
}

# Every other model that hangs off a member, with the reason.
LEFT_OUT = {
    "account.EmailAddress": "Repeats the account's address.",
    "account.EmailConfirmation": "A secret.",
    "admin.LogEntry": "What an administrator did to other members.",
    "community.Rule": "Worked out from the opens, the member's and their colleagues'.",
    "community.Trade": "Repeats a link that the member opened, with the text of its page.",
    "profiles.Roster": "When an interest next sends scouts.",
    "profiles.View": "The order in which the interest agents saw the visits.",
    "socialaccount.SocialToken": "A secret.",
    "profiles.Overlap": "Bookkeeping for undoing an import.",
}

"""Which pages a member is never offered."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.db.models import QuerySet

from community.models import Member
from community.privacy import is_off_limits
from pages.addresses import Address
from profiles.scouting.signals import asking_for_blocks

# Others are asked to skip this many of each kind. Any that they offer all the same is dropped.
MOST_SKIPPED = 10_000


class Screen:
    def __init__(self, member: Member) -> None:
        self._member = member
        answers: list[tuple[Any, Any]] = asking_for_blocks.send(sender=None, member=member)
        self._blocks: list[Callable[[Address], bool]] = [block for _, block in answers]

    def allows(self, address: Address, text: str = "") -> bool:
        is_blocked = any(blocks(address) for blocks in self._blocks)
        return not (is_blocked or is_off_limits(self._member, address, text))

    def known_among(self, keys: Collection[str]) -> set[str]:
        """Those that the member has read, dismissed or been brought."""
        return {key for known in self._known() for key in known.filter(key__in=keys)}

    def lately_known(self) -> set[str]:
        return {key for known in self._known() for key in known.order_by("-pk")[:MOST_SKIPPED]}

    def _known(self) -> Iterable[QuerySet[Any, str]]:
        for rows in self._member.pages, self._member.dismissals, self._member.finds:
            yield rows.values_list("key", flat=True)

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser

from kith.live.events import Ids

MemberT = TypeVar("MemberT", bound=AbstractBaseUser)


class Watch(ABC, Generic[MemberT]):
    """One live region of one member's open page, listed in `settings.LIVE_WATCHES`.

    Events only say when to look again. The region is rendered afresh from the database, so it
    can show nothing that a reload would not.
    """

    def __init__(self, member: MemberT, key: str) -> None:
        self.member = member
        self.key = key  # Comes from the browser: trust it as little as a URL.

    @abstractmethod
    def topics(self) -> list[str]:
        """The topics to follow. Raises ObjectDoesNotExist if the member may not watch this."""

    def is_affected_by(self, events: list[Ids]) -> bool:
        return True

    @abstractmethod
    def render(self) -> str:
        """The region's HTML."""

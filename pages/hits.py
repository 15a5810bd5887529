from dataclasses import dataclass

from pages.addresses import Address, parse_address
from pages.text.plain import one_line

MAX_TITLE_LENGTH = 200
MAX_SNIPPET_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Hit:
    """A page as a search result. Its title and snippet are plain text."""

    address: Address
    title: str
    snippet: str = ""

    @classmethod
    def clean(cls, url: str, title: str = "", snippet: str = "") -> "Hit":
        """A hit from untrusted parts. Raises BadAddressError."""
        address = parse_address(url)
        return cls(
            address,
            one_line(title, MAX_TITLE_LENGTH) or address.site[:MAX_TITLE_LENGTH],
            one_line(snippet, MAX_SNIPPET_LENGTH),
        )

    @property
    def url(self) -> str:
        return self.address.url

    @property
    def is_titled(self) -> bool:
        """A hit that came with no title goes by its site."""
        return self.title != self.address.site

"""Which addresses lie beneath another."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from pages.addresses import Address, parse_address

_FILE_NAME = re.compile(
    r"[^/]*\.(x?html?|php|aspx?|jsp|action|cgi|pdf|md|txt|xml(\.gz)?)/$", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Scope:
    """A folder on one server, by either scheme and with or without www."""

    origin: str
    server: str
    folder: str

    @classmethod
    def beneath(cls, start: Address) -> "Scope":
        """`/docs`, `/docs/` and `/docs/index.html` all stand for the folder `/docs/`."""
        return cls(start.origin, server_of(start), _FILE_NAME.sub("", _path(start)))

    def __contains__(self, address: Address) -> bool:
        return self.has_server_of(address) and _path(address).startswith(self.folder)

    def __str__(self) -> str:
        return f"{self.server}{self.folder}".removesuffix("/")

    def has_server_of(self, address: Address) -> bool:
        return server_of(address) == self.server

    def on_origin(self, address: Address) -> Address:
        """The same page, by the scheme and host name that the scope was given with."""
        return parse_address(self.origin + address.url.removeprefix(address.origin))


def server_of(address: Address) -> str:
    """The host and port."""
    return address.origin.partition("//")[2].removeprefix("www.")


def _path(address: Address) -> str:
    """As the server will understand it, and ending in a slash."""
    path = unquote(urlsplit(address.url).path)
    return posixpath.normpath(f"/{path.lstrip('/')}").removesuffix("/") + "/"

from enum import Enum


class Reason(Enum):
    """Why a page was not read, in words for a moderator. None of them quotes the address."""

    SECRET = "The address holds a password or token, so Kith does not fetch it."
    PRIVATE_NETWORK = (
        "The site is on a private network. "
        "An administrator can allow that network with KITH_FETCH_NETWORKS."
    )
    ROBOTS = "The site's robots.txt does not let Kith read this page."
    ROBOTS_UNAVAILABLE = "The site's robots.txt gave an error, so Kith must stay away for now."
    SIGN_IN = "The site wants visitors to sign in."
    FORBIDDEN = "The site refused Kith. It may want visitors to sign in."
    GONE = "The page is not there any more."
    STATUS = "The site answered with an error."
    REDIRECTS = "The page redirects too often, or to something that is not a web page."
    TOO_LARGE = "The page is too large."
    UNREADABLE = "Kith reads only web pages, PDFs and plain text."
    TIMEOUT = "The site took too long to answer."
    CERTIFICATE = "The site's certificate is not trusted on this server."
    UNREACHABLE = "The site could not be reached."


class FetchError(Exception):
    """The message is fit to show. `status` is the page's HTTP status, if it came to one."""

    def __init__(self, reason: Reason, status: int | None = None) -> None:
        super().__init__(reason, status)
        self.reason = reason
        self.status = status

    def __str__(self) -> str:
        return self.reason.value

    @property
    def is_gone(self) -> bool:
        return self.reason is Reason.GONE


class HostBusyError(Exception):
    """Nothing was fetched, because the host's next turn is `seconds` away."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds

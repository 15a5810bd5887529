"""Web addresses: which are acceptable, and when two are the same page."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote_to_bytes, urlsplit, urlunsplit

import idna

MAX_URL_LENGTH = 4000
KEY_LENGTH = 32

_TOO_LONG = f"The address is longer than {MAX_URL_LENGTH:,} characters."
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*|[0-9a-f]*:[0-9a-f:.]+")
# Browsers drop tabs and newlines, and read a backslash as a slash, so they would go elsewhere.
_AMBIGUOUS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]|^[^/]*//[^/?#]*\\")
_TRACKING = re.compile(
    r"(utm_\w+|fbclid|gclid|gbraid|wbraid|dclid|msclkid|yclid|twclid|igshid|mc_[ce]id|_hsenc|_hsmi"
    r"|mkt_tok|srsltid|ref_src)(=|$)",
    re.IGNORECASE,
)
# A paper's abstract, PDF and HTML, in any version.
_ARXIV_PAPER = re.compile(
    r"(?:export\.)?arxiv\.org/(?:abs|pdf|html)/(\d{4}\.\d{4,5}|[a-zA-Z.-]+/\d{7})(?:v\d+)?(?:\.pdf)?\?"
)


class BadAddressError(ValueError):
    """The message is fit to show, and never quotes the address."""


@dataclass(frozen=True, slots=True)
class Address:
    url: str  # As given, less tracking parameters, and safe in a header.
    host: str
    key: str  # The same for every spelling of one page.

    @property
    def site(self) -> str:
        return self.host.removeprefix("www.")

    @property
    def origin(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    def is_on(self, site: str) -> bool:
        return self.site == site or self.site.endswith(f".{site}")


def parse_address(text: str) -> Address:
    text = text.strip()
    if _AMBIGUOUS.search(text):
        raise BadAddressError("The address is malformed.")
    if len(text) > MAX_URL_LENGTH:
        raise BadAddressError(_TOO_LONG)
    try:
        parts = urlsplit(text)
        port = parts.port
        host = (parts.hostname or "").rstrip(".")
        if not host.isascii():
            # As browsers do. Python's own codec would turn faß.de into another site, fass.de.
            host = idna.encode(host, uts46=True).decode()
    except ValueError:
        raise BadAddressError("The address is malformed.") from None
    if parts.scheme not in _DEFAULT_PORTS:
        raise BadAddressError("The address must start with http:// or https://.")
    if not _HOST.fullmatch(host):
        raise BadAddressError("The address is malformed.")

    authority = f"[{host}]" if ":" in host else host
    if port not in {None, _DEFAULT_PORTS[parts.scheme]}:
        authority += f":{port}"
    credentials = "".join(parts.netloc.rpartition("@")[:2])
    # Split by hand: re-encoding would turn `?a` into `?a=`, which some servers treat differently.
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    netloc = credentials + authority
    url = _escaped(urlunsplit((parts.scheme, netloc, parts.path, query, parts.fragment)))
    if len(url) > MAX_URL_LENGTH:  # Escaping makes it longer.
        raise BadAddressError(_TOO_LONG)
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # Single-page apps
    canonical = f"{authority.removeprefix('www.')}{parts.path.rstrip('/')}?{query}#{route}"
    if paper := _ARXIV_PAPER.match(canonical):
        canonical = f"arxiv.org/abs/{paper[1]}"
    return Address(url, host, _digest(credentials + canonical))


def _escaped(url: str) -> str:
    """With only the characters that a header may hold. What is escaped already stays so."""
    return quote(url, safe="/#%[]=:;$&()+,!?*@'~")


def _digest(canonical: str) -> str:
    # Engines differ in what they escape, and ddgs turns %20 into a plus sign.
    unescaped = unquote_to_bytes(canonical).replace(b" ", b"+")
    return hashlib.blake2b(unescaped, digest_size=KEY_LENGTH // 2).hexdigest()

"""Privacy rules 6 and 9: what is never remembered or shared. See docs/privacy.md."""

import re
from urllib.parse import unquote

from community.models import Member
from pages.addresses import Address
from pages.sensitive import holds_secret, is_personal
from pages.text.terms import terms

# Rules 4 and 5: how many members it takes before something no longer points at one of them.
# Those who have left are not counted: they may be among the others, having joined again.
CROWD = 3

_HOST_NAME = re.compile(r"(?<![\w-])[\w-]++(?:\.[\w-]++)+")


def is_private_text(member: Member, text: str) -> bool:
    """Whether the text has one of the member's always-private words, or names such a site."""
    if not (member.private_words or member.private_sites):
        return False
    text = f"{text} {unquote(text)}" if "%" in text else text  # It may hold an address.
    return _has_words(text, member.private_words) or _names_site(text, member.private_sites)


def is_off_limits(member: Member, address: Address, title: str = "") -> bool:
    """Whether this page must stay out of the member's history and their communities."""
    return (
        holds_secret(address)
        or is_personal(address)
        or any(address.is_on(site) for site in member.private_sites)
        or is_private_text(member, f"{title} {address.url}")
    )


def _has_words(text: str, phrases: list[str]) -> bool:
    if not phrases:
        return False
    found = f" {' '.join(terms(text))} "
    folded = text.casefold()
    return any(
        f" {' '.join(terms(phrase))} " in found or (not phrase.isascii() and phrase in folded)
        for phrase in phrases
    )


def _names_site(text: str, sites: list[str]) -> bool:
    endings = tuple(f".{site}" for site in sites)
    return any(f".{host}".endswith(endings) for host in _HOST_NAME.findall(text.lower()))

"""Decides which of a file's entries may enter a member's history."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from community.models import Member
from community.privacy import is_off_limits, is_private_text
from pages.addresses import MAX_URL_LENGTH, BadAddressError
from pages.hits import MAX_TITLE_LENGTH, Hit
from pages.sensitive import holds_secret, is_personal
from pages.text.plain import one_line
from profiles.imports import limits
from profiles.imports.formats.entries import UNDECODABLE, Entry, Filing
from profiles.models.imports import MAX_FOLDER_LENGTH, MAX_NAME_LENGTH

PAGES_REMEMBERED = 20_000
PRIVATE = "It is on your always-private list."

_BEYOND_THE_PLACE = re.compile(r"[^/\s]*@|[?#;,].*", re.DOTALL)  # Where secrets would be


class Accepted(NamedTuple):
    position: int
    hit: Hit
    at: datetime | None
    filing: Filing | None

    @property
    def key(self) -> str:
        return self.hit.address.key


class Rejected(NamedTuple):
    place: str
    reason: str
    label: str = ""


class Objection(NamedTuple):
    reason: str
    may_quote: bool = False


def vet(member: Member, entries: Iterator[tuple[int, Entry]]) -> Iterator[Accepted | Rejected]:
    # A history names the same pages again and again.
    @lru_cache(PAGES_REMEMBERED)
    def judge(url: str, title: str) -> Hit | Objection:
        return _judge(member, url, title)

    for position, entry in entries:
        verdict = judge(entry.url[: 2 * MAX_URL_LENGTH], entry.title[: 10 * MAX_TITLE_LENGTH])
        filing = entry.filing and _tidy(entry.filing)
        if filing and is_private_text(member, " ".join([filing.folder, *filing.tags, filing.note])):
            verdict = Objection(PRIVATE)
        elif entry.fault:
            verdict = Objection(entry.fault, isinstance(verdict, Hit) or verdict.may_quote)
        if isinstance(verdict, Objection):
            label = _label(member, entry) if verdict.may_quote else ""
            yield Rejected(_place(position, entry), verdict.reason, label)
        else:
            # One browser's exports give the same bookmark to the second and to the microsecond.
            at = entry.at.replace(microsecond=0) if filing and entry.at else entry.at
            yield Accepted(position, verdict, at, filing)


def _judge(member: Member, url: str, title: str) -> Hit | Objection:
    if not url.strip():
        return Objection("It has no address.", may_quote=True)
    if UNDECODABLE in url:
        return Objection("The address has letters that are not UTF-8.")
    try:
        hit = Hit.clean(url, "" if title == url else title)
    except BadAddressError as error:
        return Objection(str(error), may_quote=True)
    if not is_off_limits(member, hit.address, title):
        return hit
    if holds_secret(hit.address):
        return Objection("The address holds a password or what looks like a secret.")
    if is_personal(hit.address):
        return Objection("It is a mail, banking or sign-in page, or one of Kith’s own.")
    return Objection(PRIVATE)


def _tidy(filing: Filing) -> Filing:
    tags = dict.fromkeys(one_line(tag, limits.MAX_TAG_LENGTH) for tag in filing.tags if tag)
    lines = filing.note[: limits.MAX_NOTE_LENGTH].splitlines()
    return Filing(
        one_line(filing.folder, MAX_FOLDER_LENGTH),
        [tag for tag in tags if tag][: limits.MAX_TAGS],
        "\n".join(one_line(line, limits.MAX_NOTE_LENGTH) for line in lines).strip(),
    )


def _place(position: int, entry: Entry) -> str:
    where = f"line {entry.line:,}" if entry.line else f"entry {position:,}"
    return one_line(f"{where} ({entry.file})" if entry.file else where, MAX_NAME_LENGTH)


def _label(member: Member, entry: Entry) -> str:
    """Enough for the member to know the entry, unless that would keep something private."""
    url, title = entry.url[:MAX_URL_LENGTH], entry.title[:MAX_URL_LENGTH]
    on_private_site = any(site in f"{title} {url}".lower() for site in member.private_sites)
    if on_private_site or is_private_text(member, f"{title} {url}"):
        return ""
    parts = [one_line(_BEYOND_THE_PLACE.sub("", part[:500]), 90) for part in [title, url]]
    return " · ".join(dict.fromkeys(filter(None, parts)))

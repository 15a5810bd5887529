"""Links that no crawler should follow: they act, go on for ever, or lead to nothing readable."""

import re
from collections import Counter
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from pages.addresses import Address
from pages.sensitive import holds_secret, is_personal

MAX_STEPS = 12
MAX_PARAMETERS = 4

_SIGN_OUT = r"(log|sign)[-_ ]?(out|off)"
_DEED = re.compile(
    rf"\w*{_SIGN_OUT}|(log|sign)[-_]?(in|up)|register|(un)?(subscribe|watch|follow|like|star)"
    r"|(delete|remove|edit|create)(page|post|comment|attachment)?|destroy|trash|purge|revert"
    r"|rollback|(up|down)?vote|reply|add[-_]?to[-_]?(cart|basket)"
)
# Not .html: delete.html is a page of a manual, and delete.php deletes.
_SCRIPT_ENDING = re.compile(r"\.(php|aspx?|jspa?|action|do|cgi)$")
_SIGN_OUT_LABEL = re.compile(rf"\W*({_SIGN_OUT}|unsubscribe)\W*", re.IGNORECASE)
_VERB_PARAMETERS = {"action", "do", "act", "op", "cmd", "veaction"}
_READING_VERBS = {"", "view", "show", "read", "display"}
_ACTING_PARAMETER = re.compile(r"_?(wp)?nonce|_?[cx]srf\w*|sesskey|atl_token|_method|replytocom")

_DATE_PARAMETER = re.compile(
    r"(\w+[-_])?(date|day|week|month|year)|ym|(cal|calendar)(date|day|month|year)"
)
_CALENDAR = re.compile(r"\b(cal|calendars?|kalender|calendrier|calendario|agenda|events?)\b")
_ENDS_IN_DATE = re.compile(r"[/=]((19|2\d)\d\d([-/]?\d\d?){0,2})(\.\w+|/)?$")
# The same page again: sorted, for printing, or as it once was.
_VIEW_PARAMETERS = {"sort", "sortby", "order", "orderby", "oldid", "diff", "rev", "printable"}
_WIKI_TOOL = re.compile(r"[/=]special:")

_NOT_TEXT = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|mp[34]|mov|avi|mkv|webm|ogg|wav|zip|t?gz|bz2|xz"
    r"|zst|7z|rar|tar|exe|msi|dmg|iso|deb|rpm|whl|jar|apk|css|woff2?|ttf|json|xml|rss|atom|ics"
    r"|docx?|xlsx?|pptx?|epub)$|/_sources/"  # Sphinx keeps a second copy of each page there.
)


def is_worth_following(address: Address, label: str = "") -> bool:
    """Whether to follow a link, whose text is `label`."""
    parts = urlsplit(address.url.lower())
    return not (
        _NOT_TEXT.search(parts.path)
        or _SIGN_OUT_LABEL.fullmatch(label)
        or _acts(parts)
        or _is_endless(parts)
        or is_off_bounds(address)
    )


def is_off_bounds(address: Address) -> bool:
    """Privacy rule 9: not even a sitemap or a paired server may send Kith here."""
    return holds_secret(address) or is_personal(address)


def _acts(parts: SplitResult) -> bool:
    steps = _steps(parts)
    if steps and _DEED.fullmatch(_SCRIPT_ENDING.sub("", steps[-1])):
        return True
    return any(re.fullmatch(_SIGN_OUT, step) for step in steps) or any(
        (name in _VERB_PARAMETERS and value not in _READING_VERBS)
        or _DEED.fullmatch(name)
        or _ACTING_PARAMETER.fullmatch(name)
        for name, value in parse_qsl(parts.query, keep_blank_values=True)
    )


def _is_endless(parts: SplitResult) -> bool:
    steps = _steps(parts)
    names = [name for name, _ in parse_qsl(parts.query, keep_blank_values=True)]
    whole = unquote(f"{parts.path}?{parts.query}".removesuffix("?"))
    return bool(
        len(steps) > MAX_STEPS
        or max(Counter(steps).values(), default=0) > 2  # A relative link that keeps adding itself
        or len(names) > MAX_PARAMETERS
        or any(name in _VIEW_PARAMETERS or _DATE_PARAMETER.fullmatch(name) for name in names)
        or (_CALENDAR.search(whole) and _ENDS_IN_DATE.search(whole))
        or _WIKI_TOOL.search(whole)
    )


def _steps(parts: SplitResult) -> list[str]:
    return [step.partition(";")[0] for step in unquote(parts.path).split("/") if step]

"""Privacy rule 9: addresses that are nobody else's business."""

import re
from itertools import dropwhile
from urllib.parse import unquote, urlsplit

from django.conf import settings

from pages.addresses import Address

_SECRET_NAME = re.compile(
    r"(^|[^a-z])(pwd|otp|jwt|credentials?|signature|(php|j)sessi(on)?id)$|^pass$"
    r"|(pass(word|wd|code)|secret)$"
    r"|(access|auth|id|refresh|reset|api|private|session|secret)[_-]?(token|key)$"
)
# These also name harmless things, as in ?code=DE, so the value must look random too.
_SUSPECT_NAME = re.compile(
    r"(token|key|code|auth|sig|sid|session(_?id)?|ticket|nonce|invite|samlre(quest|sponse))$"
)
_MIN_TOKEN_LENGTH = 6  # From here on, whatever is called a token is taken for one.
# A step of a path, or a host, after which something random is a secret.
_ONE_TIME_STEP = re.compile(
    r"(password[-_]?)?resets?([-_]?password)?|(verify|confirm|activate)([-_]?(e?mail|account))?"
    r"|verification|confirmation|invit(e|es|ation|ations)|join|magic([-_]?link)?|email[-_]login"
    r"|unsubscribe|tokens?|webhooks?|hooks\..+"
)
_PARAMETER = re.compile(r"[?&;#]([^?&;#=]+)=([^?&;#]+)")
_JWT = re.compile(r"(?<![A-Za-z])eyJ[\w-]{8,}\.[\w-]{8,}\.")

_PERSONAL_HOST = re.compile(
    r"(web)?mail\.|outlook\.((live|office|office365)\.com|cloud\.microsoft)$"
    r"|app\.(fastmail|hey|tuta|revolut|n26)\.com$|(e|net|online|internet)?-?banking\."
    r"|(paypal\.com|(.+\.)?[^.]+\.bank)$"
    r"|(secure\w*|online\w*|connect\.secure)\.([^.]*bank[^.]*|chase|citi|wellsfargo)\."
)
_SIGN_IN_HOST = re.compile(r"(accounts?|login|log-in|signin|sso|auth|idp)\.[^.]+\.")
_PUBLIC_MAIL_ARCHIVE = re.compile(r"/(archives|pipermail|mailman)/")
_SIGN_IN_PATH = re.compile(
    r"^(/(accounts?|users?|auth|admin|session|[a-z]{2}))*"
    r"/(wp-)?(log|sign)[-_]?(in|on|out)(\.(php|aspx?|jsp))?/?$|/oauth2?/(v[\d.]+/)?auth(orize)?/?$"
)
# Wider than that, for a page that Kith was sent to instead of the one that it asked for.
_SIGN_IN_STEP = re.compile(
    r"/(wp-|user|service|special:user)?(log|sign)[-_]?(in|on)(\.\w+)?(/|$)|/(sso|saml2?)/?$"
)
_SIGN_IN_PARAMETER = re.compile(r"(^|&)(samlrequest=|redirect_uri=|title=special:userlogin)")


def holds_secret(address: Address) -> bool:
    """Whether the address has credentials, or what looks like a secret or one-time token."""
    parts = urlsplit(address.url)
    if "@" in parts.netloc or _JWT.search(address.url):
        return True
    # Unquoted first, to see into an address within the address, as in ?next=.
    parameters = _PARAMETER.findall(unquote(address.url))
    if any(_is_secret(name.lower().rstrip("]"), value) for name, value in parameters):
        return True
    steps = re.findall("[^/]+", unquote(f"{address.host}/{parts.path}/{parts.fragment}"))
    from_step = list(dropwhile(lambda step: not _ONE_TIME_STEP.fullmatch(step.lower()), steps))
    if len(from_step) == 1:  # It ends the path, so the token would be in the query.
        from_step += [value for _, value in parameters]
    return any(map(_looks_random, from_step[1:]))


def is_personal(address: Address) -> bool:
    """Whether this is a mail, banking or sign-in page, or one of Kith's own."""
    path = urlsplit(address.url).path.lower()
    return bool(
        (_PERSONAL_HOST.match(address.site) and not _PUBLIC_MAIL_ARCHIVE.match(path))
        or _SIGN_IN_HOST.match(address.site)
        or _SIGN_IN_PATH.search(path)
        or f"{address.url}/".startswith((f"{settings.BASE_URL}/", f"{settings.BASE_URL}?"))
    )


def asks_to_sign_in(target: Address) -> bool:
    """Whether a redirect to this address means that the visitor has to sign in first."""
    parts = urlsplit(target.url.lower())
    path = unquote(parts.path).partition(";")[0]
    return bool(
        _SIGN_IN_HOST.match(target.site)
        or _SIGN_IN_PATH.search(path)
        or _SIGN_IN_STEP.search(path)
        or _SIGN_IN_PARAMETER.search(unquote(parts.query))
    )


def _is_secret(name: str, value: str) -> bool:
    return bool(
        _SECRET_NAME.search(name)
        or (name == "token" and len(value) >= _MIN_TOKEN_LENGTH)
        or (_SUSPECT_NAME.search(name) and _looks_random(value))
    )


def _looks_random(value: str) -> bool:
    """Tells a token from a slug: a UUID, long hex, or a run that keeps changing case or kind."""
    if re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24}", value, re.IGNORECASE):
        return True
    return len(value) >= 12 and any(
        len(re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", run)) * 4 >= len(run)
        for run in re.findall(r"[A-Za-z0-9]{8,}", value)
    )

"""Privacy rule 9: addresses that are nobody else's business."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from django.conf import settings

from pages.addresses import Address

_SECRET_NAME = re.compile(
    r"(^|[^a-z])(pass(word|wd|code)?|pwd|secret|otp|jwt|credentials?|signature|(php|j)sessi(on)?id)$"
    r"|(access|auth|id|refresh|reset|api|private|session)[_-]?(token|key)$"
)
# These also name harmless things, as in ?code=DE, so the value must look random too.
_SUSPECT_NAME = re.compile(
    r"(token|key|code|auth|sig|sid|session(_?id)?|ticket|nonce|invite|samlre(quest|sponse))$"
)
_ONE_TIME_STEP = re.compile(
    r"(password[-_]?)?reset([-_]?password)?|(verify|confirm)([-_]?e?mail)?|verification"
    r"|confirmation|activate|invit(e|es|ation|ations)|join|magic([-_]?link)?|unsubscribe|tokens?"
    r"|webhooks?"
)
_JWT = re.compile(r"eyJ[\w-]{8,}\.[\w-]{8,}\.")

_PERSONAL_HOST = re.compile(
    r"(web)?mail\.|outlook\.(live|office|office365)\.com$|app\.fastmail\.com$"
    r"|(e|net|online|internet)?-?banking\.|(.+\.)?(paypal\.com|[^.]+\.bank)$"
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
    parameters = "&".join(
        [parts.query, parts.fragment.rpartition("?")[2], *parts.path.split(";")[1:]]
    )
    for name, value in parse_qsl(parameters):
        if _SECRET_NAME.search(name.lower()):
            return True
        if _SUSPECT_NAME.search(name.lower()) and _looks_random(value):
            return True
    steps = unquote(f"{parts.path}/{parts.fragment}").split("/")
    return any(
        _ONE_TIME_STEP.fullmatch(step.lower()) and any(map(_looks_random, steps[index + 1 :]))
        for index, step in enumerate(steps)
    )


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


def _looks_random(value: str) -> bool:
    """Tells a token from a slug: a UUID, or a long run that keeps changing case or to digits."""
    if re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", value, re.IGNORECASE):
        return True
    return len(value) >= 12 and any(
        len(re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", run)) * 4 >= len(run)
        for run in re.findall(r"[A-Za-z0-9]{8,}", value)
    )

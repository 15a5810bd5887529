"""Adding, changing and removing a community's sites."""

import re
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from community.models import Community
from community.models.sites import MAX_NAME_LENGTH, SealedServer, Site
from kith import jobs, live
from kith.database import lock
from pages.addresses import Address, BadAddressError, parse_address
from pages.crawling.scope import Scope
from pages.sensitive import holds_secret, is_personal
from pages.text.plain import one_line

USUAL_PAGES = 2000
MAX_PAGES = 50_000
MAX_SITES = 50
MAX_ADDRESS_LENGTH = 1000
MAX_SECRET_LENGTH = 4000

_HEADER = re.compile(r"([A-Za-z][A-Za-z0-9_-]*): +(\S.*)")
# These say where a request goes or how it is framed, not who sends it.
_NOT_CREDENTIALS = re.compile(
    r"host|connection|upgrade|expect|te|range|user-agent|(content|transfer|accept)-.*",
    re.IGNORECASE,
)


@transaction.atomic
def add_site(
    community: Community,
    url: str,
    max_pages: int | None = None,
    *,
    name: str = "",
    secret: str = "",
) -> Site:
    """Queue the pages beneath `url` for indexing. Adding a site again reads it again."""
    address = _site_address(url)
    lock(Community, community.pk)
    sites = community.sites.kept()
    site = sites.filter(key=address.key).first()
    if site is None:
        if sites.count() >= MAX_SITES:
            raise ValidationError(f"A community may have {MAX_SITES} sites. Remove one first.")
        site = community.sites.create(
            url=address.url,
            key=address.key,
            name=one_line(str(Scope.beneath(address)), MAX_NAME_LENGTH),
            max_pages=USUAL_PAGES,
        )
    elif site.address.origin != address.origin:
        # A stored token is for the old scheme and host name only.
        sites.filter(pk=site.pk).update(url=address.url, headers={})
        site = sites.get(pk=site.pk)
    change_site(site, max_pages, name=name, secret=secret)
    return site


@transaction.atomic
def change_site(site: Site, max_pages: int | None, *, name: str = "", secret: str = "") -> None:
    """Whatever is left empty stays as it was."""
    if max_pages is not None and not 1 <= max_pages <= MAX_PAGES:
        raise ValidationError(f"The limit must be from 1 to {MAX_PAGES:,} pages.")
    site.max_pages = max_pages or site.max_pages
    site.name = one_line(name, MAX_NAME_LENGTH) or site.name
    if secret.strip():
        site.headers = _headers(secret.strip())
        SealedServer.objects.get_or_create(name=site.scope.server)
    site.save(update_fields=["max_pages", "name", "headers"])
    read_again(site)


@transaction.atomic
def read_again(site: Site, *, stale_before: datetime | None = None) -> None:
    changed = Site.objects.kept().filter(pk=site.pk)
    changed.update(state=Site.State.QUEUED, stale_before=stale_before or timezone.now())
    attend_to(site)


@transaction.atomic
def remove_site(site: Site) -> None:
    Site.objects.filter(pk=site.pk).update(state=Site.State.REMOVED, headers={})
    attend_to(site)


def attend_to(site: Site) -> None:
    jobs.enqueue("community.experts.tasks.attend", bulk=True, site_id=site.pk)
    live.publish(site.topic)


def _site_address(text: str) -> Address:
    try:
        address = parse_address(text if "://" in text else f"https://{text.strip()}")
    except BadAddressError as error:
        raise ValidationError(str(error)) from None
    if len(address.url) > MAX_ADDRESS_LENGTH:
        raise ValidationError(f"The address is longer than {MAX_ADDRESS_LENGTH:,} characters.")
    if holds_secret(address):
        raise ValidationError(
            "The address holds a password or token. Take it out, and give it separately."
        )
    if is_personal(address):
        raise ValidationError("Kith does not index mail, banking or sign-in pages, or its own.")
    return address


def _headers(secret: str) -> dict[str, str]:
    """From `Name: value`, `Scheme credentials` or a bare token. No message quotes it."""
    if len(secret) > MAX_SECRET_LENGTH or not (secret.isascii() and secret.isprintable()):
        raise ValidationError(
            f"A token or header is one line of at most {MAX_SECRET_LENGTH:,} ASCII characters."
        )
    if header := _HEADER.fullmatch(secret):
        if _NOT_CREDENTIALS.fullmatch(header[1]):
            raise ValidationError("That header does not carry credentials, so Kith cannot set it.")
        return {header[1]: header[2]}
    if ":" in secret.split()[0]:
        raise ValidationError(
            "Kith cannot tell whether that is a header or a token. Write “Name: value”, with a "
            "space, or “Bearer TOKEN”."
        )
    return {"Authorization": secret if " " in secret else f"Bearer {secret}"}

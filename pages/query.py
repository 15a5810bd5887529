"""The operators of a query: `site:`, `-word`, `-site:` and "quoted phrases"."""

import re
from dataclasses import dataclass

from pages.addresses import Address, BadAddressError, parse_address
from pages.text.terms import terms

_PART = re.compile(
    r"""(?<!\S)(?P<minus>-)?(?:
        site:(?P<site>\S+)
        | ["“„«](?P<phrase>[^"“”»]+)["“”»]
        | (?(minus)(?P<word>[^\W\d]\S+|[^\W\da-z_])|(?!))  # -1, -l and --force are sought
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Filters:
    words: str = ""  # What is looked for, phrases included
    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Filters":
        phrases: list[str] = []
        excluded: list[str] = []
        sites: list[str] = []
        excluded_sites: list[str] = []

        def take(part: re.Match[str]) -> str:
            if part["site"]:
                try:
                    (excluded_sites if part["minus"] else sites).append(parse_site(part["site"]))
                except BadAddressError:
                    return part[0]
                return " "
            wording = part["phrase"] or part["word"]
            if terms(wording):
                (excluded if part["minus"] else phrases).append(wording)
            return " " if part["minus"] else f" {wording} "

        words = " ".join(_PART.sub(take, text).split())
        return cls(words, tuple(phrases), tuple(excluded), tuple(sites), tuple(excluded_sites))

    def allows(self, address: Address, text: str, *, is_excerpt: bool = False) -> bool:
        """Whether a page passes. A phrase that is missing from an excerpt may be in the rest."""
        if self.sites and not any(map(address.is_on, self.sites)):
            return False
        if any(map(address.is_on, self.excluded_sites)):
            return False
        required = () if is_excerpt else self.phrases
        if not (required or self.excluded):
            return True
        found = _spaced(text)
        return all(_spaced(phrase) in found for phrase in required) and not any(
            _spaced(wording) in found for wording in self.excluded
        )


def for_engine(text: str, *, knows_operators: bool) -> str:
    """The query as an engine takes it. What is left out, `Filters.allows` applies afterwards."""

    def respell(part: re.Match[str]) -> str:
        minus = part["minus"] or ""
        if not knows_operators and (minus or part["site"]):
            return ""
        if part["site"]:
            return f"{minus}site:{part['site']}"
        return f'{minus}"{part["phrase"]}"' if part["phrase"] else part[0]

    return re.sub(" +", " ", _PART.sub(respell, text)).strip()


def parse_site(text: str) -> str:
    """A site as people name one: `example.org`, `*.example.org` or any address on it."""
    text = text.strip().lstrip("*.")
    return parse_address(text if "://" in text else f"https://{text}").site


def _spaced(text: str) -> str:
    return f" {' '.join(terms(text))} "

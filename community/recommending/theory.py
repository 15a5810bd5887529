"""The composer's view of the stored rules, vectors and confirmed expertise."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.db.models import Count, Sum, TextField
from django.db.models.functions import Cast

from community.models import Membership
from community.models.rules import Meaning, Rule
from community.sics.constants import CONSTANTS
from community.sics.people import Expertise
from pages.text.terms import keywords


@dataclass(frozen=True)
class StoredTheory:
    community_id: int

    def vectors(self, link_ids: Sequence[int]) -> Mapping[int, bytes]:
        meanings = Meaning.objects.filter(link__in=link_ids, model=settings.MODEL)
        return {pk: bytes(vectors) for pk, vectors in meanings.values_list("link", "vectors")}

    def has_link_rules(self, keys: Sequence[str], link_ids: Sequence[int]) -> bool:
        rules = Rule.objects.filter(
            community=self.community_id,
            words__in=keys,
            membership=None,
            link__in=link_ids,
            opens__gte=CONSTANTS.ruling_opens,
            members__gte=CONSTANTS.ruling_members,
        )
        return rules.values("link").annotate(keys=Count("pk")).filter(keys=len(keys)).exists()

    def member_rules(self, keys: Sequence[str]) -> Mapping[int, int]:
        rules = Rule.objects.filter(
            community=self.community_id, words__in=keys, membership__isnull=False
        )
        counts: dict[int, list[int]] = {}
        for pk, _, opens in rules.values_list("membership", "words").annotate(Sum("opens")):
            counts.setdefault(pk, []).append(opens)
        return {pk: min(each) for pk, each in counts.items() if len(each) == len(keys)}

    def expertise(self) -> Expertise:
        named = Membership.objects.named().filter(community=self.community_id)
        # As text, so that a thousand members' lists are not parsed again in every search.
        lists = named.values_list("pk", Cast("expertise", TextField()))
        return {pk: _phrases(text) for pk, text in lists}


@lru_cache(maxsize=5000)
def _phrases(expertise_json: str) -> list[frozenset[str]]:
    phrases = (frozenset(keywords(phrase)) for phrase in json.loads(expertise_json))
    return [phrase for phrase in phrases if phrase]

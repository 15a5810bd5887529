"""The composer's view of the stored rules, vectors and confirmed expertise."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet, Sum, TextField
from django.db.models.functions import Cast

from community.models import Membership
from community.models.rules import Meaning, Rule
from community.sics.constants import CONSTANTS
from community.sics.people import Expertise
from kith.prepared import Prepared
from pages.text.terms import keywords


@dataclass(frozen=True)
class StoredTheory:
    community_id: int

    @staticmethod
    def vectors(link_ids: Sequence[int]) -> Mapping[int, bytes]:
        return {pk: bytes(packed) for pk, packed in _vectors(list(link_ids), settings.MODEL)}

    def has_link_rules(self, keys: Sequence[str], link_ids: Sequence[int]) -> bool:
        return bool(_ruled_link(self.community_id, list(keys), len(keys), list(link_ids)))

    def member_rules(self, keys: Sequence[str]) -> Mapping[int, int]:
        counts: dict[int, list[int]] = {}
        for _, pk, opens in _member_rules(self.community_id, list(keys)):
            counts.setdefault(pk, []).append(opens)
        return {pk: min(each) for pk, each in counts.items() if len(each) == len(keys)}

    def expertise(self) -> Expertise:
        return {pk: _phrases(text) for pk, text in _expertise(self.community_id)}


@Prepared
def _vectors(link_ids: list[int], model: str) -> QuerySet[Meaning, Any]:
    return Meaning.objects.filter(link__in=link_ids, model=model).values_list("link", "vectors")


@Prepared
def _ruled_link(
    community_id: int, keys: list[str], key_count: int, link_ids: list[int]
) -> QuerySet[Rule, Any]:
    rules = Rule.objects.filter(
        community=community_id,
        words__in=keys,
        membership=None,
        link__in=link_ids,
        opens__gte=CONSTANTS.ruling_opens,
        members__gte=CONSTANTS.ruling_members,
    )
    return rules.values_list("link").annotate(keys=Count("pk")).filter(keys=key_count)[:1]


@Prepared
def _member_rules(community_id: int, keys: list[str]) -> QuerySet[Rule, Any]:
    rules = Rule.objects.filter(community=community_id, words__in=keys, membership__isnull=False)
    return rules.values_list("words", "membership").annotate(Sum("opens"))


@Prepared
def _expertise(community_id: int) -> QuerySet[Membership, Any]:
    named = Membership.objects.named().filter(community=community_id)
    # As text, so that a thousand members' lists are not parsed again in every search.
    return named.values_list("pk", Cast("expertise", TextField()))


@lru_cache(maxsize=5000)
def _phrases(expertise_json: str) -> list[frozenset[str]]:
    phrases = (frozenset(keywords(phrase)) for phrase in json.loads(expertise_json))
    return [phrase for phrase in phrases if phrase]

"""What every scout does on a trip: judge pages for its interest, and deliver the good ones.

A scout thinks outside any transaction. Forgetting recalls it, and it delivers only if it has not
been recalled, so nothing that came of a forgotten page can arrive afterwards.
"""

from datetime import timedelta
from functools import cached_property

import numpy as np
from django.db import transaction
from django.db.models import F, QuerySet

from community.models import Member
from kith import database, live
from kith.jobs import PostponedError
from pages.clustering.vectors import Vector
from pages.hits import MAX_SNIPPET_LENGTH, Hit
from pages.text.plain import one_line
from pages.text.terms import terms
from profiles.agents.feed import Terms, has_twin
from profiles.agents.frontier import Frontier
from profiles.agents.scouting import CONSTANTS
from profiles.interests import actions as interests
from profiles.interests.scoring import vector_of
from profiles.models.interests import Interest
from profiles.models.scouting import Find, Roster, Scout
from profiles.scouting import feed
from profiles.scouting.screening import Screen
from profiles.scouting.taste import Taste

DISMISSALS_COMPARED = 500  # Of older ones, only the address is recognised.
WORDS_IN_A_REASON = 3
_OPENING_LENGTH = 5000
_UNTIL_REBUILT = timedelta(seconds=30)


class RecalledError(Exception):
    """The trip is over, and what the scout carries is to be dropped."""


class Trip:
    def __init__(self, scout: Scout) -> None:
        self.scout = scout
        self.interest = scout.interest
        self.member = scout.interest.member
        self.check()
        if not (taste := Taste.of(self.interest)):
            raise PostponedError(_UNTIL_REBUILT)
        self.taste = taste
        self.screen = Screen(self.member)
        self.frontier = Frontier.from_json(scout.memory)
        self._bag: list[Find] = []

    def check(self) -> None:
        """Raises RecalledError if the scout, its interest or its member should act no more."""
        at_work = Interest.objects.at_work().filter(member__is_active=True)
        if not _on_this_trip(self.scout).filter(interest__in=at_work).exists():
            raise RecalledError

    def judge(self, hit: Hit, text: str, **provenance: object) -> bool:
        """Put the page in the bag if it suits the interest and is no copy. Returns whether."""
        if not (text and self.screen.allows(hit.address, hit.title)):
            return False
        vector = vector_of(hit.title, text)
        [score] = self.taste.scores([hit.url], [vector])
        if not score or has_twin(vector.buckets, self._familiar):
            return False
        self._familiar.append(vector.buckets)
        words = self._words_in(f"{hit.title} {text[:_OPENING_LENGTH]}")
        snippet = (hit.snippet or text[:_OPENING_LENGTH]).removeprefix(hit.title)
        find = Find(
            member=self.member,
            interest=self.interest,
            url=hit.url,
            key=hit.address.key,
            title=hit.title,
            snippet=one_line(snippet, MAX_SNIPPET_LENGTH),
            kind=self.scout.kind,
            words=words,
            vector=bytes(vector),
            **provenance,
        )
        find.score = score * find.trust
        self._bag.append(find)
        return True

    def deliver(self) -> None:
        """Store the bag's best, and the scout's progress. Raises RecalledError."""
        waiting = self._rescore()
        with transaction.atomic():
            database.lock(Member, self.member.pk)
            progress = {"fetches": self.scout.fetches, "memory": self.frontier.to_json()}
            if not _on_this_trip(self.scout).update(**progress):
                raise RecalledError
            known = self.screen.known_among([find.key for find in self._bag])
            new = {find.key: find for find in self._bag if find.key not in known}
            kept = _best_of([*waiting, *new.values()])
            old, fresh = [find for find in kept if find.pk], [find for find in kept if not find.pk]
            self.interest.finds.exclude(pk__in=[find.pk for find in old]).delete()
            Find.objects.bulk_update(old, ["score"])
            if Find.objects.bulk_create(fresh):
                _on_this_trip(self.scout).update(brought=F("brought") + len(fresh))
                self._pay_for(len(fresh))
                live.publish(feed.topic(self.member.pk))
        self._bag = []

    def _rescore(self) -> list[Find]:
        """The finds that are still on offer, as the interest sees them today."""
        finds = feed.on_offer(self.member, self.interest.finds.all(), self.screen)
        vectors = [Vector.from_bytes(find.vector) for find in finds]
        scores = self.taste.scores([find.url for find in finds], vectors)
        for find, vector, score in zip(finds, vectors, scores, strict=True):
            find.score = 0 if has_twin(vector.buckets, self.taste.read) else score * find.trust
        return finds

    @cached_property
    def _familiar(self) -> list[Terms]:
        found = self.member.finds.values_list("vector", flat=True)
        dismissed = self.member.dismissals.order_by("-pk").values_list("terms", flat=True)
        return [
            *self.taste.read,
            *(Vector.from_bytes(each).buckets for each in found),
            *(np.frombuffer(each, "<u2") for each in dismissed[:DISMISSALS_COMPARED]),
        ]

    def _words_in(self, text: str) -> list[str]:
        present = set(terms(text))
        shared = [word for word in self.interest.words if present.issuperset(terms(word))]
        return shared[:WORDS_IN_A_REASON]

    def _pay_for(self, finds: int) -> None:
        """Once for each view at most, or finds alone would keep an interest rich for ever."""
        attention = self.interest.attention
        unpaid = Roster.objects.filter(pk=self.interest.pk).exclude(paid_at_attention=attention)
        if unpaid.update(paid_at_attention=attention):
            counted = min(finds, CONSTANTS.most_rewarded_finds)
            interests.reward(self.interest, counted * CONSTANTS.good_find_reward)


@transaction.atomic
def come_home(scout: Scout) -> None:
    _on_this_trip(scout).update(out_until=None)
    live.publish(feed.topic(scout.interest.member_id))


def _best_of(finds: list[Find]) -> list[Find]:
    """Those from paired servers have places of their own, so a liar can push no other out."""
    ranked = sorted((find for find in finds if find.score), key=lambda find: -find.score)
    ours = [find for find in ranked if not find.is_from_peer]
    theirs = [find for find in ranked if find.is_from_peer]
    return ours[: CONSTANTS.finds_per_interest] + theirs[: CONSTANTS.finds_from_peers]


def _on_this_trip(scout: Scout) -> QuerySet[Scout]:
    return Scout.objects.filter(pk=scout.pk, out_until=scout.out_until)

"""Why a page is where it is."""

from dataclasses import dataclass

from pages.clustering.constants import CONSTANTS
from pages.clustering.vectors import Vector
from profiles.agents.labels import Excerpt, telling_words
from profiles.interests.scoring import Judges
from profiles.models import Content
from profiles.models.interests import Interest, Placement

MATCHES_SHOWN = 3
WORDS_SHOWN = 8


@dataclass(frozen=True)
class Match:
    interest: Interest
    likeness: float
    words: list[str]  # Those that do most to make the page and the interest alike


def closest_interests(placement: Placement) -> list[Match]:
    judges = Judges.of(placement.member_id, Interest.objects.filter(parent=None))
    vector = Vector.from_bytes(placement.vector)
    [scores] = judges.scores([vector])
    body = Content.objects.filter(pk=placement.pk).values_list("text", flat=True).first() or ""
    page = Excerpt(placement.page.title, body[: CONSTANTS.characters_read])
    matches = []
    for column in (-scores).argsort()[:MATCHES_SHOWN]:
        shared = judges.corpus.strengths(vector) * judges.corpus.strengths(judges.centroids[column])
        if words := [word.spelling for word in telling_words([page], shared)[:WORDS_SHOWN]]:
            matches.append(Match(judges.interests[column], max(0, float(scores[column])), words))
    return matches

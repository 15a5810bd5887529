"""Why a page is where it is."""

from dataclasses import dataclass

from pages.clustering.constants import CONSTANTS
from pages.clustering.vectors import Vector
from profiles.agents.labels import Excerpt, telling_words
from profiles.interests.queries import placements_in
from profiles.interests.scoring import Judges
from profiles.models import Content
from profiles.models.interests import Interest, Placement

MATCHES_SHOWN = 3
PAGES_COMPARED = 50
WORDS_SHOWN = 8


@dataclass(frozen=True)
class Match:
    interest: Interest
    likeness: float
    words: list[str]  # Those that do most to make the page and the interest alike


def closest_interests(placement: Placement) -> list[Match]:
    judges = Judges.of(placement.member_id, Interest.objects.filter(parent=None))
    vector = Vector.from_bytes(placement.vector)
    _leave_out(placement, judges)
    [scores] = judges.scores([vector])
    body = Content.objects.filter(pk=placement.pk).values_list("text", flat=True).first() or ""
    page = Excerpt(placement.page.title, body[: CONSTANTS.characters_read])
    matches = []
    for column in (-scores).argsort()[:MATCHES_SHOWN]:
        shared = judges.corpus.strengths(vector) * judges.corpus.strengths(judges.centroids[column])
        if words := [word.spelling for word in telling_words([page], shared)[:WORDS_SHOWN]]:
            matches.append(Match(judges.interests[column], max(0, float(scores[column])), words))
    return matches


def _leave_out(placement: Placement, judges: Judges) -> None:
    """Judge the page's own interest by its other pages, or the page would be likened to itself."""
    own = placement.interest and (placement.interest.head or placement.interest)
    if own and own in judges.interests:
        others = placements_in(own).exclude(pk=placement.pk).order_by("-attention")
        if stored := others.values_list("vector", flat=True)[:PAGES_COMPARED]:
            vectors = list(map(Vector.from_bytes, stored))
            judges.centroids[judges.interests.index(own)] = judges.corpus.centroid(vectors)

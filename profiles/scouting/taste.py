"""What one interest makes of pages that the member has not read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pages.clustering.vectors import Floats, Vector
from profiles.agents.feed import Terms, least_cosine, rests_on_one_page, score
from profiles.agents.scent import Scent
from profiles.agents.scouting import CONSTANTS
from profiles.interests.queries import placements_in
from profiles.interests.scoring import Judges
from profiles.models.interests import Interest, Placement

# Of the interest's own pages, and again of the member's others
MOST_PAGES = 500


@dataclass(frozen=True)
class Taste:
    judges: Judges  # All the member's interests: a page must suit this one best.
    own: int  # Its place among them
    focus: list[Vector]  # Its pages that are read most and latest
    strengths: Floats  # How much each bucket of terms counts
    scent: Scent
    read: list[Terms]

    @classmethod
    def of(cls, interest: Interest) -> "Taste | None":
        """None while the interest is being rebuilt.

        It goes by the pages read most and latest. The centroid of all of them would also stand
        for every stray page that the interest ever took in.
        """
        judges = Judges.of(interest.member_id, Interest.objects.filter(parent=None))
        held = placements_in(interest).order_by("-attention", "pk")
        rows = list(held.values_list("page__url", "vector")[:MOST_PAGES])
        if not rows or interest not in judges.interests:
            return None
        vectors = [Vector.from_bytes(vector) for _, vector in rows]
        own, centroids = judges.interests.index(interest), list(judges.centroids)
        focus = vectors[: CONSTANTS.focus_pages]
        centroids[own] = judges.corpus.centroid(focus)
        strengths = judges.corpus.strengths(centroids[own])
        others = Placement.objects.filter(member=interest.member_id).exclude(pk__in=held)
        elsewhere = others.order_by("-pk").values_list("page__url", flat=True)[:MOST_PAGES]
        scent = Scent(strengths, (url for url, _ in rows), elsewhere)
        read = [vector.buckets for vector in vectors]
        return cls(replace(judges, centroids=centroids), own, focus, strengths, scent, read)

    def scores(self, urls: Sequence[str], vectors: Sequence[Vector]) -> list[float]:
        """Zero for a page that is not close enough, or is closer to another of the interests."""
        centroid = self.judges.centroids[self.own]
        least = least_cosine(centroid, self.judges.corpus.size)
        to_interests = self.judges.scores(vectors)
        to_focus = self.judges.corpus.similarities(vectors, self.focus)
        return [
            0
            if rests_on_one_page(to_pages, centroid, least=least)
            else score(cosines, self.own, least=least, scent=self.scent.of_address(url))
            for url, cosines, to_pages in zip(urls, to_interests, to_focus, strict=True)
        ]

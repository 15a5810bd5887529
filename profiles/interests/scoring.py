"""Turning any text into a vector, and asking a member's interests what they make of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from pages.clustering.corpus import Corpus
from pages.clustering.vectors import NO_MEANING, Floats, Vector
from pages.model import sentence_model
from profiles.models.interests import Interest, Profile


def vector_of(title: str, text: str) -> Vector:
    """With the model this takes some 20 ms, so call it outside any transaction."""
    model = sentence_model()
    meaning = model.embed([f"{title}\n{text}"])[0] if model and text + title else NO_MEANING
    return Vector.of_page(title, text, meaning)


@dataclass(frozen=True)
class Judges:
    """Some of one member's interests, ready to score pages."""

    interests: list[Interest]
    centroids: list[Vector]
    corpus: Corpus

    @classmethod
    def of(cls, member_id: int, interests: QuerySet[Interest]) -> "Judges":
        """An interest that has just lost a page is left out until the worker has rebuilt it."""
        ready = [each for each in interests.filter(member=member_id).defer(None) if each.centroid]
        corpus = Profile.objects.filter(pk=member_id).values_list("corpus", flat=True).first()
        centroids = [Vector.from_bytes(interest.centroid) for interest in ready]
        return cls(ready, centroids, Corpus.from_bytes(corpus or b""))

    def scores(self, pages: Sequence[Vector]) -> Floats:
        """Cosines, with a row for each page and a column for each of `interests`."""
        return self.corpus.cosines(pages, self.centroids)

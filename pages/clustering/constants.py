from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    # Vectors
    characters_read: int = 30_000
    terms_per_page: int = 300
    terms_per_centroid: int = 1000
    title_weight: int = 2
    meaning_share: float = 0.35  # Of a cosine, when there is a sentence model

    # Weights. A small collection is padded with imaginary pages on other subjects, or the words
    # of its only subject would seem too common to matter.
    imaginary_pages: int = 20
    lone_term_weight: float = 0.7  # A term that only one page has makes it less like any other.

    # Bisecting
    smallest_half: int = 3
    refinements: int = 8


CONSTANTS = Constants()

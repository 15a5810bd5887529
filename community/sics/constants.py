"""Every number that the recommender depends on. Times are in days."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Constants:
    # Words
    max_terms: int = 24  # Of a query. Each takes one bit of a 32-bit mask.
    root_length: int = 5  # Words that start alike count as forms of one word, in any language,
    root_credit: float = 0.5  # for this much of a match.
    bm25_k1: float = 1.2
    bm25_b: float = 0.75
    # A small community says little about which words are rare, so pretend to know more links,
    # a share of which have any very short word: those are the articles of most languages.
    imagined_links: int = 30
    short_word_length: int = 3
    short_word_share: float = 0.35

    # Whether the model can read a query
    known_tokens: float = 1.5  # For each word, at most, in a language that it surely knows
    most_noise: float = 0.45

    # Candidates
    pool_by_words: int = 150
    pool_by_meaning: int = 200
    pool_by_signs: int = 800
    shortlist: int = 60
    texts_per_link: int = 24  # The most past queries and notes whose vectors are kept

    # Evidence
    link_half_life: float = 180.0
    least_standing: float = 0.3  # The votes that a link is taken to have, however old
    short_half_life: float = 30.0
    long_half_life: float = 180.0
    crowd: int = 3  # So many members outrank any one, however keen
    names_shown: int = 5
    time_to_decide: float = 30 / (24 * 60)
    feedback_days: int = 180
    passing_over: float = 0.2  # What an ignored recommendation weighs against an opened one
    same_need: float = 0.6  # The share of a query that an earlier one must have to count as alike
    likeness_rows: int = 20_000  # The most votes read to find who is like the searcher
    likeness_weight: float = 30.0  # The closest colleague counts as this many strangers
    referrers: int = 3

    # People
    topic_sharpness: float = 6.0  # How much closer finds outweigh the others
    topic_prior: float = 5.0  # Finds of average fit that everyone is taken to have
    expert_coverage: float = 0.2  # The share of a query that confirmed expertise must cover
    expert_handicap: float = 1.0  # How far behind the best finder an idle expert starts

    # Rules
    mined_opens: int = 2000  # A link's latest
    mined_terms: int = 12
    min_count: int = 2
    min_share: float = 0.01
    ruling_opens: int = 3
    ruling_members: int = 2

    # Staying quiet. A link's relevance is 0 if it is unrelated, and 1 if it is sure.
    promoted: int = 3
    sure_by_words: float = 0.27
    sure_by_meaning: float = 0.49
    unrelated: float = 0.2  # The cosine of two texts that have nothing in common
    cosine_share: float = 0.85  # The rest is the share of the query's words
    fair: float = 0.6  # Relevant enough to be promoted beside a sure link,
    listed: float = 0.35  # to be listed,
    related: float = 0.05  # and for its finder to be listed
    score_margin: float = 4.0  # How far behind the best link a promoted one may be
    vote_shares: tuple[float, ...] = (0.0, 0.3, 0.7)  # Of the best link's, for each place

    # Set by hand: the replay data has no feedback, shared tastes or confirmed expertise.
    link_feedback: ClassVar[Weights] = {"likeness": 0.1, "trust": 0.15, "rejection": 0.5}
    person_feedback: ClassVar[Weights] = {
        "expertise": 2.0,
        "rule": 1.0,
        "trust": 0.5,
        "referral": 0.4,
    }

    # Fitted by `python -m benchmarks.fit`.
    link_at_a_glance: ClassVar[Weights] = {
        "matched": 0.74,
        "rarest": 0.96,
        "standing": 0.9,
        "cosine": 13.62,
    }
    link_by_words: ClassVar[Weights] = {
        "bm25": 3.34,
        "title": 2.61,
        "matched": 0.42,
        "rarest": 0.62,
        "close_texts": 0.51,
        "standing": 0.98,
    }
    link_by_meaning: ClassVar[Weights] = {
        "matched": 0.56,
        "rarest": 0.59,
        "close_texts": 0.07,
        "standing": 1.0,
        "cosine": 7.05,
        "title_cosine": 5.49,
        "closest_cosine": 1.86,
    }
    person_by_words: ClassVar[Weights] = {"focus": 0.94, "month": 0.19, "half_year": 0.99}
    person_by_meaning: ClassVar[Weights] = {"focus": 1.42, "month": 0.2, "half_year": 1.01}


CONSTANTS = Constants()

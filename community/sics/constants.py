"""Every number that the recommender depends on. Times are in days."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
    short_word_share: float = 0.2

    # Candidates
    pool_by_words: int = 150
    pool_by_meaning: int = 200
    pool_by_signs: int = 800
    shortlist: int = 60
    texts_per_link: int = 24  # The most past queries and notes whose vectors are kept
    sharpness: float = 15.0  # How much a link's closest past query outweighs its others

    # Evidence
    link_half_life: float = 180.0
    short_half_life: float = 30.0
    long_half_life: float = 180.0
    crowd: int = 3  # So many members outrank any one, however keen
    names_shown: int = 5
    time_to_decide: float = 30 / (24 * 60)
    feedback_days: int = 180
    passing_over: float = 0.2  # What an ignored recommendation weighs against an opened one
    same_need: float = 0.6  # The share of a query that an earlier one must have to count as alike
    likeness_rows: int = 20_000  # The most votes read to find who is like the searcher
    likeness_weight: float = 20.0  # The closest colleague counts as this many strangers
    referrers: int = 3

    # People
    topic_words_power: float = 2.0
    topic_sharpness: float = 10.0
    topic_prior: float = 5.0
    expert_coverage: float = 0.2  # The share of a query that confirmed expertise must cover

    # Rules
    mined_opens: int = 2000  # A link's latest
    mined_terms: int = 12
    min_count: int = 2
    min_share: float = 0.01
    ruling_opens: int = 3
    ruling_members: int = 2

    # Staying quiet. Relevance runs from 0 to 1.
    cosine_share: float = 0.7  # Of relevance, when there is a model
    promoted: int = 3
    sure_by_words: float = 0.42
    sure_by_meaning: float = 0.52
    fair: float = 0.75  # Of those two: enough to be promoted beside a sure link
    listed: float = 0.6  # Of those two: enough to be listed
    related: float = 0.4  # Of those two: enough for a colleague to be listed
    score_margin: float = 4.0  # How far behind the best link a promoted one may be
    vote_shares: tuple[float, ...] = (0.0, 0.25, 0.6)  # Of the best link's, for each place

    # Set by hand: the replay data has no feedback, shared tastes or confirmed expertise.
    link_feedback: Weights = field(
        default_factory=lambda: {"likeness": 0.1, "trust": 0.15, "rejection": 0.5}
    )
    person_feedback: Weights = field(
        default_factory=lambda: {"expertise": 3.0, "rule": 1.0, "trust": 0.5, "referral": 0.4}
    )

    # Fitted by `python -m benchmarks.fit`.
    link_by_words: Weights = field(
        default_factory=lambda: {"bm25": 5.0, "title": 2.5, "popularity": 0.9, "recency": 0.4}
    )
    link_at_a_glance: Weights = field(
        default_factory=lambda: {"bm25": 3.0, "cosine": 10.0, "popularity": 0.9}
    )
    link_by_meaning: Weights = field(
        default_factory=lambda: {"bm25": 3.0, "cosine": 10.0, "popularity": 0.9, "recency": 0.4}
    )
    person_by_words: Weights = field(
        default_factory=lambda: {"focus": 0.8, "month": 0.4, "half_year": 0.5}
    )
    person_by_meaning: Weights = field(
        default_factory=lambda: {"focus": 0.8, "month": 0.4, "half_year": 0.5}
    )


CONSTANTS = Constants()

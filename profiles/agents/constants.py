from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """Time is counted in views. A pair is for matching by words alone, then with the model."""

    # A bid is a cosine times a factor, which grows with the agent's share of the views around.
    least_bid: tuple[float, float] = (0.18, 0.185)
    lone_factor: float = 0.33
    fresh_factor: float = 0.9  # In its place, until the views that follow are known
    near_views: int = 4
    near_bonus: float = 1.1
    wide_views: int = 20
    wide_bonus: float = 0.5
    # Among a member's first pages no word seems common yet, so any two pages look a little alike.
    first_pages: int = 20
    least_first_cosine: float = 0.2

    # Birth
    birth_cosine: tuple[float, float] = (0.12, 0.17)
    birth_views: int = 50
    founders: int = 3

    # Reviews
    review_every: int = 20
    young_pages: int = 100  # With fewer, every page shifts all the weights.
    hindsight_views: int = 150
    trail_views: int = 1000
    pages_in_mind: int = 50  # For each agent, those with the most attention
    least_vote: float = 0.1
    rival_margin: float = 1.1

    # Splitting and merging
    split_pages: int = 6
    split_affinity: float = 0.8
    merge_affinity: float = 0.84
    covisit_views: int = 2
    covisit_tie: float = 0.17
    covisit_factor: float = 1.6
    restless_weight: float = 0.45

    # Sub-agents
    specialise_pages: int = 12
    specialise_affinity: float = 0.75
    smallest_speciality: int = 4
    levels: int = 3
    regrowth: float = 1.2  # An agent looks at itself again when its wins grow by this factor.

    # Wealth
    half_life: int = 100
    resting_wealth: float = 1.0
    most_active: int = 12
    most_agents: int = 200
    resting_views_per_page: int = 400

    # Labels
    pages_for_label: int = 20
    characters_for_label: int = 1000
    words_kept: int = 20
    longest_word: int = 24
    title_emphasis: float = 6
    label_contrast: float = 0.8
    phrase_margin: float = 0.9

    # Kinds
    spell_views: int = 3
    spell_length: int = 8
    absence_views: int = 70
    absence_share: float = 0.3
    long_term_views: int = 170


CONSTANTS = Constants()

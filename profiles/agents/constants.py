from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    """Time is counted in views. A pair is for matching by words alone, then with the model."""

    # Bidding
    least_bid: tuple[float, float] = (0.20, 0.25)
    near_views: int = 4
    near_bonus: float = 1.0
    wide_views: int = 20
    wide_bonus: float = 0.0
    absent_factor: float = 1.0

    # Birth
    birth_cosine: tuple[float, float] = (0.15, 0.20)
    birth_views: int = 50
    founders: int = 3

    # Reviews
    review_every: int = 20
    hindsight_views: int = 150
    trail_views: int = 1000
    pages_in_mind: int = 60  # For each agent, those with the most attention
    rival_margin: float = 1.1
    covisit_views: int = 2
    covisit_bonus: float = 0.4
    covisit_tie: float = 0.0
    merge_affinity: float = 0.77
    split_affinity: float = 0.75
    split_pages: int = 6

    # Sub-agents
    specialise_pages: int = 12
    specialise_affinity: float = 0.75
    smallest_speciality: int = 4
    levels: int = 3
    regrowth: float = 1.2  # An agent looks at itself again when it has grown by this factor.

    # Wealth
    half_life: int = 100
    resting_wealth: float = 1.0
    most_active: int = 12
    most_agents: int = 200
    idle_views_per_page: int = 100

    # Kinds
    spell_gap: int = 60
    spell_views: int = 3
    long_term_views: int = 150


CONSTANTS = Constants()

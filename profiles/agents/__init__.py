"""SWAMI's interest agents, in plain Python and numpy."""

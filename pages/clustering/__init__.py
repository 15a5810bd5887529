"""Grouping pages by subject, in plain Python and numpy."""

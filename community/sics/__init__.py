"""The Implicit paper's algorithms, in plain Python and numpy."""

"""The outside world, with no people in it: addresses, fetching, text, vectors and engines."""

"""The whole installation in one file, which either database and any later Kith can restore."""

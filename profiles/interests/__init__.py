"""The interest agents as members meet them: stored, run by the worker, shown and edited."""

"""Django's backends for scaled mode, taught to ride out a restart of their service."""

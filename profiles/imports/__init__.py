"""Bringing a member's history and bookmarks from browsers and other services."""

"""Scouts, which look for pages that suit a member's interests, and the feed of their finds."""

"""A member's private side: history and interests."""

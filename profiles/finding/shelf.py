def shelf_of(member_id: int) -> str:
    """The index's name for a member's pages."""
    return f"member {member_id}"

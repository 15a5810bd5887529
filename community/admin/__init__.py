from community.admin import engines, members

__all__ = ["engines", "members"]

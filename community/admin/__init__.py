from community.admin import members

__all__ = ["members"]

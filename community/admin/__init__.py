from community.admin import engines, members, peers

__all__ = ["engines", "members", "peers"]

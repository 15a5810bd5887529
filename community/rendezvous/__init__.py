"""Where a community's scouts swap finds, through hosts that remember what was traded."""

from community.rendezvous.trading import offers, still_offered, trade

__all__ = ["offers", "still_offered", "trade"]

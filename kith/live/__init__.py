"""Live updates: actions publish events, and each open page is sent what it may now see."""

from kith.live.events import member_topic, publish, publish_access_change
from kith.live.watch import Watch, shared_by_watches

__all__ = ["Watch", "member_topic", "publish", "publish_access_change", "shared_by_watches"]

"""Scouts that travel: a probe goes to a paired server as JSON, and offers come back."""

from community.peers.protocol import Kind
from community.peers.visiting import visit

__all__ = ["Kind", "visit"]

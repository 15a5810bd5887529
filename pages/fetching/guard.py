"""Keeps the fetcher out of private networks."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from aiohttp import AddrInfoType
from django.conf import settings

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Special ranges that `is_global` lets through, at least in some Python releases.
_SPECIAL: list[IPv4Network | IPv6Network] = [
    IPv4Network("192.0.0.0/24"),  # Protocol assignments
    IPv4Network("192.88.99.0/24"),  # 6to4 relays
    IPv4Network("168.63.129.16/32"),  # Azure's platform services
    IPv6Network("2001::/23"),  # Teredo and other protocol assignments
    IPv6Network("2002::/16"),  # 6to4
    IPv6Network("3fff::/20"),  # Documentation
]


class PrivateNetworkError(OSError):
    """An OSError, so that the client goes on to the host's other addresses."""


def may_connect(host: str, allowed: Sequence[IPv4Network | IPv6Network]) -> bool:
    """Whether `host` is a plainly written IP address that is public, or in an allowed network."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in allowed):
        return True
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _SPECIAL)
    )


def open_socket(address_info: AddrInfoType) -> socket.socket:
    """Judges the very address that is about to be connected, so DNS cannot change its answer."""
    family, kind, protocol, _, address = address_info
    if not may_connect(address[0], settings.FETCH_NETWORKS):
        raise PrivateNetworkError
    return socket.socket(family, kind, protocol)

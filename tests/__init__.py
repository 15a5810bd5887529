"""In the tests no name but localhost exists, so even a look-up never leaves the machine.

pytest-socket refuses the connections themselves.
"""

import socket

_getaddrinfo = socket.getaddrinfo


def _resolve_loopback_only(host, port, family=0, type=0, proto=0, flags=0):  # noqa: A002
    if host not in {"localhost", b"localhost"}:
        flags |= socket.AI_NUMERICHOST
    return _getaddrinfo(host, port, family, type, proto, flags)


socket.getaddrinfo = _resolve_loopback_only

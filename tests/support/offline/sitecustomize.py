"""Loaded by every Python that the tests start: it may connect to loopback only."""

import sys


def refuse_outside(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if host and host not in {"localhost", "::1"} and not host.startswith("127."):
        sys.stderr.write("Tests may only connect to loopback\n")
        raise RuntimeError(host)


sys.addaudithook(refuse_outside)

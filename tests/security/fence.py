"""Keeps this process from reaching anything but the servers that a test has started."""

import socket
from contextlib import contextmanager

import aiohttp
import pytest

LOOPBACK = "127.0.0.1"


@contextmanager
def fenced():
    """Gives the set of loopback ports that may be reached. No name is looked up, and other connections are refused."""
    ports, look_up = set(), socket.getaddrinfo

    def getaddrinfo(host, *rest, **options):
        if host != LOOPBACK:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, *rest, **options)

    def guarded(connect):
        def within_the_fence(self, address):
            if self.family != socket.AF_UNIX and not (address[0] == LOOPBACK and address[1] in ports):
                raise ConnectionRefusedError(111, "Connection refused")
            return connect(self, address)

        return within_the_fence

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", getaddrinfo)
        patch.setattr(aiohttp.connector, "DefaultResolver", aiohttp.ThreadedResolver)  # c-ares would go round it
        for name in ("connect", "connect_ex"):
            patch.setattr(socket.socket, name, guarded(getattr(socket.socket, name)))
        yield ports

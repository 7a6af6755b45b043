"""A SOCKS5 and HTTP proxy on loopback, which leads only to the servers that a test names."""

import asyncio
import socket
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    """`routes` maps host names to loopback ports. `asked` lists the host of each connection."""

    def __init__(self, routes):
        self.routes = routes
        self.asked = []
        self._visits = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.host = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await asyncio.gather(*self._visits)

    async def _serve(self, reader, writer):
        self._visits.add(asyncio.current_task())
        with suppress(OSError, asyncio.IncompleteReadError):
            if (first := await reader.readexactly(1)) == b"\x05":
                host, read = await _socks_greeting(reader, writer), b""
            else:
                read = first + await reader.readline()
                host = urlsplit(read.split()[1].decode()).hostname
            self.asked.append(host)
            if host in self.routes:
                answers, onward = await asyncio.open_connection("127.0.0.1", self.routes[host])
                onward.write(read)
                await asyncio.gather(_copy(reader, onward), _copy(answers, writer))
        writer.close()


async def _socks_greeting(reader, writer):
    await reader.readexactly((await reader.readexactly(1))[0])
    writer.write(b"\x05\x00")
    if (await reader.readexactly(4))[3] == 1:
        host = socket.inet_ntoa(await reader.readexactly(4))
    else:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode()
    await reader.readexactly(2)
    writer.write(b"\x05\x00\x00\x01" + bytes(6))
    return host


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()

"""Real HTTP and SOCKS5 proxies on loopback, and a test authority whose certificates they lead to.

    async with ProxyServer("socks5", login=("ann", "secret")) as proxy:
        url = proxy.publish(stand_in.url)   # http://host1.moodring.test/v1, which only the proxy can reach

A proxy connects only to what was published, so nothing leaves the machine.
"""

import asyncio
import base64
import ssl
from contextlib import suppress
from functools import partial
from urllib.parse import quote, urlsplit

import pytest
import trustme

LOGIN = ("ann", "p@ss/w0rd#1")
DOMAIN = "moodring.test"


class Authority:
    def __init__(self, folder):
        authority = trustme.CA()
        self.file = str(folder / "authority.pem")
        authority.cert_pem.write_to_path(self.file)
        self.server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(f"*.{DOMAIN}", "127.0.0.1").configure_cert(self.server)


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


class ProxyServer:
    def __init__(self, scheme="http", login=None, authority=None):
        self.scheme = scheme
        self.login = login
        self.is_mute = False
        self.login_refusal = "407 Proxy Authentication Required"
        self.asked = []
        """The host of each tunnel or forwarded connection that was let through."""
        self.received = bytearray()
        """Everything that the published servers were sent, after TLS."""
        self._authority = authority
        self._published = {}
        self._fronts = []
        self._writers = set()
        self._tasks = set()

    async def __aenter__(self):
        tls = self._authority.server if self.scheme == "https" else None
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=tls)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self.url = self.url_with(self.login)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.hang_up()
        await asyncio.gather(*self._tasks)
        for front in self._fronts:
            front.close()

    def url_with(self, login):
        credentials = ":".join(quote(part, safe="") for part in login) + "@" if login else ""
        return f"{self.scheme}://{credentials}{self.address}"

    def publish(self, url, name=None, tls=None):
        """A loopback server's address under a made-up name. With an authority, it is behind TLS."""
        parts = urlsplit(url)
        assert parts.hostname == "127.0.0.1"
        tls = bool(self._authority) if tls is None else tls
        host = f"{name or f'host{len(self._published) + 1}'}.{DOMAIN}"
        self._published[host, 443 if tls else 80] = parts.port
        return parts._replace(scheme=parts.scheme + "s" * tls, netloc=host).geturl()

    async def behind_tls(self, port):
        """A new port that offers this one over TLS."""
        join = partial(self._join, port, self.received)
        self._fronts.append(
            front := await asyncio.start_server(join, "127.0.0.1", 0, ssl=self._authority.server)
        )
        return front.sockets[0].getsockname()[1]

    def hang_up(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self._writers.add(writer)
        greet = self._socks if self.scheme.startswith("socks") else self._http
        with suppress(OSError, asyncio.IncompleteReadError):
            if self.is_mute:
                await reader.read()
            elif wanted := await greet(reader, writer):
                await self._relay(reader, writer, *wanted)
        writer.close()

    async def _http(self, reader, writer):
        if not (first := await reader.readexactly(1)).isalpha():
            return None
        head = first + await reader.readuntil(b"\r\n\r\n")
        method, target, _ = head.decode().split(" ", 2)
        parts = urlsplit(f"//{target}" if method == "CONNECT" else target)
        place = parts.hostname, parts.port or 80
        if self.login and base64.b64encode(":".join(self.login).encode()) not in head:
            status = self.login_refusal
        elif place not in self._published:
            status = "403 Forbidden"
        elif method == "CONNECT":
            writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            return place, b""
        else:
            return place, head
        writer.write(f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())
        return None

    async def _socks(self, reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        if await reader.readexactly(1) != b"\x05":
            return None
        method = 2 if self.login else 0
        is_offered = method in await counted()
        writer.write(bytes([5, method if is_offered else 255]))
        if not is_offered:
            return None
        if self.login:
            await reader.readexactly(1)
            is_wrong = ((await counted()).decode(), (await counted()).decode()) != self.login
            writer.write(bytes([1, is_wrong]))
            if is_wrong:
                return None
        place = None
        if await reader.readexactly(4) == b"\x05\x01\x00\x03":  # a connection to a name
            place = (await counted()).decode(), int.from_bytes(await reader.readexactly(2))
        writer.write(bytes([5, 0 if place in self._published else 2, 0, 1, 0, 0, 0, 0, 0, 0]))
        return (place, b"") if place in self._published else None

    async def _relay(self, reader, writer, place, head):
        self.asked.append(place[0])
        if place[1] == 443:
            await self._join(await self.behind_tls(self._published[place]), bytearray(), reader, writer)
        else:
            await self._join(self._published[place], self.received, reader, writer, head)

    async def _join(self, port, copy, reader, writer, head=b""):
        self._tasks.add(asyncio.current_task())
        self._writers.add(writer)
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            far_writer.write(head)
            await asyncio.gather(_pipe(reader, far_writer, copy), _pipe(far_reader, writer, bytearray()))
        writer.close()


async def _pipe(reader, writer, copy):
    with suppress(OSError):
        while chunk := await reader.read(65536):
            copy += chunk
            writer.write(chunk)
            await writer.drain()
    writer.close()

"""Proxies that tunnel to one loopback server, and to nowhere else."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress
from urllib.parse import urlsplit


async def _pipe(reader, writer):
    with closing(writer), suppress(ConnectionError):
        while chunk := await reader.read(65536):
            writer.write(chunk)


@asynccontextmanager
async def proxy_to(url):
    """Yields the proxy's address and the list of its tunnels."""
    target, tunnels = urlsplit(url), []

    async def tunnel(reader, writer):
        tunnels.append(asyncio.current_task())
        request = await reader.readuntil(b"\r\n\r\n")
        assert request.startswith(f"CONNECT {target.netloc} ".encode())
        far_reader, far_writer = await asyncio.open_connection(target.hostname, target.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", tunnels
        await asyncio.gather(*tunnels)


@asynccontextmanager
async def socks_proxy_to(url, *, wants_a_password=False):
    """The same in SOCKS 5."""
    target, tunnels = urlsplit(url), []

    async def tunnel(reader, writer):
        tunnels.append(asyncio.current_task())
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\xff" if wants_a_password else b"\5\0")
        if wants_a_password:
            return writer.close()
        assert await reader.readexactly(10) == b"\5\1\0\1\x7f\0\0\1" + target.port.to_bytes(2)
        far_reader, far_writer = await asyncio.open_connection(target.hostname, target.port)
        writer.write(b"\5\0\0\1" + bytes(6))
        return await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as server:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}", tunnels
        await asyncio.gather(*tunnels)

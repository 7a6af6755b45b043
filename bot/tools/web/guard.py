"""Decide which addresses the bot may connect to."""

import asyncio
import ipaddress
import socket
from collections.abc import Awaitable, Callable, Collection
from ipaddress import IPv4Address, IPv6Address, IPv6Network

import httpx

from bot.core.errors import PocketdeskError
from bot.core.translation import _

Resolver = Callable[[str], Awaitable[list[str]]]

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


class PrivateAddressError(PocketdeskError):
    """The address leads to this machine or its own network."""


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip in _NAT64:
            ip = IPv4Address(ip.packed[-4:])
        elif carried := ip.ipv4_mapped or ip.sixtofour:
            ip = carried
        elif ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


async def checked_addresses(
    url: httpx.URL, resolve: Resolver, allowed: Collection[str]
) -> list[str]:
    """Resolve `url`'s host once, and return its addresses if every one of them is public.

    `allowed` holds the `host` or `host:port` entries that the owner exempted.
    """
    host = url.raw_host.decode("ascii")
    try:
        addresses = [str(ipaddress.ip_address(host))]
    except ValueError:
        try:
            addresses = await resolve(host)
        except (OSError, UnicodeError):
            addresses = []
    if not addresses:
        raise PocketdeskError(
            _("I couldn't find {host}. Check the address, or whether I'm online.", host=host)
        )
    exempt = url.netloc.decode("ascii") in allowed
    if not exempt and not all(map(is_public, addresses)):
        raise PrivateAddressError(
            _("{host} is a private or local address, so I won't open it.", host=host)
        )
    return addresses

"""Which addresses a destination may have, and how little of one may be shown."""

import ipaddress
import socket
from enum import StrEnum

import httpx

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

_GLOBAL_IPV6 = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Python calls these global, but they lead to a cloud machine's own metadata services.
_METADATA = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("168.63.129.16/32"))
_SHOWN_OF_SECRET = 4
# The push services of Chrome and its relatives, Firefox, Safari and Edge. A leading dot stands for
# any name below that one.
_PUSH_SERVICES = (
    "fcm.googleapis.com",
    "jmt17.google.com",
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
)


class Fault(StrEnum):
    MALFORMED = "malformed"
    HAS_PASSWORD = "has_password"
    NOT_HTTPS = "not_https"
    NOT_PUBLIC = "not_public"
    NOT_PUSH_SERVICE = "not_push_service"


class AddressError(Exception):
    """It never holds the address, which is a secret."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def parse_address(text: str, *, allow_private: bool) -> httpx.URL:
    """Check all that can be checked without looking the name up."""
    try:
        url = httpx.URL(text).copy_with(fragment=None)
        host = url.raw_host.decode("ascii")
        # The resolver encodes the name in the same way, and fails on an empty or overlong label.
        host.encode("idna")
        is_whole = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16
    except (httpx.InvalidURL, ValueError):
        raise AddressError(Fault.MALFORMED) from None
    if not is_whole or "%" in host or any(char.isspace() for char in text):
        raise AddressError(Fault.MALFORMED)
    if url.userinfo:
        raise AddressError(Fault.HAS_PASSWORD)
    if not allow_private:
        if url.scheme != "https":
            raise AddressError(Fault.NOT_HTTPS)
        if _is_plainly_private(host.rstrip(".")):
            raise AddressError(Fault.NOT_PUBLIC)
    return url


def push_service_of(text: str, *, allow_private: bool) -> str:
    """The name of the push service that a subscription's address is on."""
    url = parse_address(text, allow_private=allow_private)
    for name in _PUSH_SERVICES:
        is_there = url.host.endswith(name) if name.startswith(".") else url.host == name
        if is_there and url.port in (None, 443):
            return name.lstrip(".")
    if not allow_private:
        raise AddressError(Fault.NOT_PUSH_SERVICE)
    return url.netloc.decode()


def is_public(address: IPAddress) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            return is_public(ipaddress.IPv4Address(address.packed[-4:]))
        if carried := address.ipv4_mapped or address.sixtofour:
            return is_public(carried)
        return address in _GLOBAL_IPV6 and address.is_global
    is_metadata = any(address in network for network in _METADATA)
    return address.is_global and not address.is_multicast and not is_metadata


def ends_of_address(address: str) -> str:
    """'discord.com/…x7Qk': enough to tell two destinations apart, and too little to use one."""
    url = httpx.URL(address)
    server, path = url.netloc.decode(), url.raw_path.decode().strip("/")
    if path:
        return f"{server}/{end_of_secret(path)}"
    # Some hosting services give each bot a server name of its own, which is then the whole secret.
    first, dot, rest = server.partition(".")
    return f"{end_of_secret(first)}{dot}{rest}"


def end_of_secret(secret: str) -> str:
    shown = min(_SHOWN_OF_SECRET, len(secret) // 3)
    return f"…{secret[len(secret) - shown :]}"


def _is_plainly_private(host: str) -> bool:
    if f".{host}".endswith(".localhost"):
        return True
    try:
        # inet_aton also reads the old spellings of an address, such as 127.1 and 0x7f000001.
        return not is_public(ipaddress.ip_address(host if ":" in host else socket.inet_aton(host)))
    except (OSError, ValueError):
        return False

"""The socket that the server listens on, and the addresses by which it can be reached."""

import errno
import ipaddress
import re
import socket
from collections.abc import Iterable

import ifaddr

from battleship_site.config.environment import SetupProblem

# Containers, virtual machines and VPNs have addresses too, which no phone in the room can reach.
_VIRTUAL = re.compile(
    "br-|bridge|cni|docker|lx[cd]|podman|tailscale|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt"
)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = "is in use: stop the program that has it, or choose another with --port."
        elif error.errno == errno.EACCES:
            advice = "is reserved for the system: choose one above 1023 with --port."
        else:
            advice = f"cannot be opened on {host}: give --host one of this machine's addresses."
        raise SetupProblem(f"Port {port} {advice}") from error


def lan_addresses(adapters: Iterable[ifaddr.Adapter] | None = None) -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the room's network first."""
    ranked = []
    for adapter in ifaddr.get_adapters() if adapters is None else adapters:
        for address in (ipaddress.IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not address.is_loopback:
                virtual = bool(_VIRTUAL.match(adapter.name))
                wired = not adapter.name.startswith("wl")
                ranked.append(
                    (virtual, address.is_link_local, not address.is_private, wired, address)
                )
    return [str(rank[-1]) for rank in sorted(ranked)]

"""Start the site: make or upgrade its database, then serve until stopped."""

import argparse
import errno
import io
import ipaddress
import os
import re
import socket
import sys
from collections.abc import Callable, Iterable

import ifaddr
import segno
from django.conf import settings

from battleship_site.cli import startup
from battleship_site.cli.prepare import prepared_site
from battleship_site.config import data_folder
from battleship_site.config.environment import SetupProblem

_EVERY_ADDRESS = ("0.0.0.0", "::")
_WHITE_ON_BLACK, _USUAL_COLOURS = "\033[97;40m", "\033[0m"
# Containers, virtual machines and VPNs have addresses too, which no phone in the room can reach.
_VIRTUAL = re.compile(
    "br-|bridge|cni|docker|lx[cd]|podman|tailscale|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_between(0, 65535), default=8000, metavar="N", help="default 8000"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="serve phones on the local network")
    where.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="listen here, not on 127.0.0.1"
    )
    parser.add_argument(
        "--url", type=startup.address, help="the address that players open, such as a tunnel's"
    )
    parser.add_argument("--workers", type=_between(1, 64), metavar="N", help="server processes")


def run(arguments: argparse.Namespace) -> int:
    if os.name == "nt":
        raise SetupProblem("The server does not run on Windows itself: use WSL or Docker.")
    # The socket comes first: a second server must stop before it migrates under the first.
    listener = listen("0.0.0.0" if arguments.lan else arguments.host, arguments.port)
    host, port = listener.getsockname()[:2]
    if arguments.url:
        os.environ["BATTLESHIP_PUBLIC_URL"] = arguments.url
    lan_urls = _answer_on_lan(port) if arguments.lan else []
    with prepared_site() as setup_path:
        from battleship_site.server import jobs, process

        greeting = _greeting(_local_url(host, port), lan_urls, setup_path)
        process.run(listener, arguments.workers, lambda: print(greeting, flush=True), jobs.start)
    return 0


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


def _between(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"give a number from {low} to {high}")
        return int(text)

    return parse


def _answer_on_lan(port: int) -> list[str]:
    """Tell the settings, which have not been read yet, of this machine's addresses."""
    addresses = lan_addresses()
    if not addresses:
        raise SetupProblem("This machine is on no network: join the players' Wi-Fi and try again.")
    name = socket.gethostname().lower().removesuffix(".local")
    hosts = [os.environ.get("BATTLESHIP_EXTRA_HOSTS", ""), *addresses, name, f"{name}.local"]
    os.environ["BATTLESHIP_EXTRA_HOSTS"] = ",".join(filter(None, hosts))
    urls = [f"http://{address}:{port}" for address in addresses]
    if not os.environ.get("BATTLESHIP_PUBLIC_URL"):
        os.environ["BATTLESHIP_PUBLIC_URL"] = urls[0]
    return urls


def _local_url(host: str, port: int) -> str:
    if host in _EVERY_ADDRESS:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greeting(local_url: str, lan_urls: list[str], setup_path: str | None) -> str:
    public_url = settings.PUBLIC_URL
    lines = [
        f"Radio Battleship is running at {local_url}/ (Ctrl+C stops it).",
        f"It uses {data_folder.describe_database()}, and backs it up to {settings.BACKUP_DIR}.",
    ]
    if lan_urls:
        lines += [f"Phones on this network open {public_url}/", _qr_code(f"{public_url}/")]
        if others := [url for url in lan_urls if url != public_url]:
            lines.append(f"If they cannot reach it, this machine is also {' and '.join(others)}")
    elif public_url:
        lines.append(f"Players open {public_url}/")
    else:
        lines.append("Only this machine can reach it; --lan lets in phones on your network.")
    if setup_path:
        origin = local_url if lan_urls and public_url in lan_urls else public_url or local_url
        lines += ["", "Create the first admin with this one-time link:", origin + setup_path]
    return "\n".join(["", *lines, ""])


def _qr_code(url: str) -> str:
    drawing = io.StringIO()
    # Half-height blocks are neater, but not every terminal's encoding has them.
    compact = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(url).terminal(out=drawing, compact=compact, border=2)
    rows = drawing.getvalue().splitlines()
    # On a light terminal it would be a negative, which older phones cannot read.
    return "\n".join(f"{_WHITE_ON_BLACK}{row}{_USUAL_COLOURS}" for row in rows)

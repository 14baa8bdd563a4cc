"""Links that leave the site: on posters, in messages, in calendars."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

# Reserved for private use, or handed out by home routers.
_LOCAL_SUFFIXES = (
    ".corp",
    ".fritz.box",
    ".home",
    ".home.arpa",
    ".internal",
    ".intranet",
    ".lan",
    ".local",
    ".localdomain",
    ".localhost",
    ".test",
)


def absolute_url(request: HttpRequest, path: str) -> str:
    """The full address of `path`: under the public URL if one is set, else as it was reached."""
    origin: str = settings.PUBLIC_URL or request.build_absolute_uri("/")
    return origin.rstrip("/") + path


def is_local_only(url: str) -> bool:
    """Whether someone out on the internet would be unable to open `url`."""
    host = _host(url)
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or f".{host}".endswith(_LOCAL_SUFFIXES)


def is_local_name(url: str) -> bool:
    """Whether the host is a name, and one that only a local network knows."""
    try:
        ipaddress.ip_address(_host(url))
    except ValueError:
        return is_local_only(url)
    return False


def is_this_computer_only(url: str) -> bool:
    """Whether even a phone on the same Wi-Fi would be unable to open `url`."""
    host = _host(url)
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def reach(url: str) -> dict[str, bool]:
    """The context that `accounts/reach.html` needs in order to warn about `url`."""
    return {"local_only": is_local_only(url), "this_computer_only": is_this_computer_only(url)}


def site_reach(request: HttpRequest) -> dict[str, bool]:
    """Gives every template the `reach` of the site's own links."""
    return reach(absolute_url(request, "/"))


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")

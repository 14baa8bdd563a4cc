"""The key by which push services know this site (VAPID, RFC 8292). It needs no account."""

from functools import lru_cache
from typing import Any

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.db import connections
from django.utils import timezone
from py_vapid import Vapid

from outbox.models import PushKey

_HOUR = 60 * 60


def make_if_missing(using: str, **kwargs: Any) -> None:
    """Called after migrations, and so when a site first starts."""
    if PushKey._meta.db_table in connections[using].introspection.table_names():
        PushKey.objects.using(using).get_or_create(pk=1, defaults={"private_pem": _new_pem})


def private_key() -> str:
    return PushKey.objects.get().private_pem


def public_key() -> bytes:
    """What a browser subscribes with. Its push service then takes messages from this site only."""
    key = Vapid.from_pem(private_key().encode()).public_key
    return bytes(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def authorization(key: str, service_origin: str, site_origin: str) -> str:
    """The header for a push service. Apple's asks that it change at most once an hour."""
    hour = int(timezone.now().timestamp()) // _HOUR
    expires = (hour + 12) * _HOUR
    return _signed(key, service_origin, site_origin, expires)


@lru_cache
def _signed(pem: str, audience: str, contact: str, expires: int) -> str:
    # Strictly, the library refuses a site's address that has a port.
    signer = Vapid(Vapid.from_pem(pem.encode()).private_key, {"no-strict": True})
    return str(signer.sign({"aud": audience, "sub": contact, "exp": expires})["Authorization"])


def _new_pem() -> str:
    key = Vapid()
    key.generate_keys()
    return str(key.private_pem().decode())

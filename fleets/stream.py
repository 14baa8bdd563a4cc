"""Chance that anyone who holds the key can repeat."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, count


def byte_stream(key: bytes) -> Iterator[int]:
    """The bytes of ``SHA-256(key + i)`` for i = 0, 1, 2, ..., with i as 4 bytes, big-endian."""
    return chain.from_iterable(sha256(key + i.to_bytes(4, "big")).digest() for i in count())

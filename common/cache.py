"""A small in-process cache for what can be rebuilt from the database."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


_ROOM_ASIDE = 256


@dataclass
class _Slot(Generic[V]):
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: V | None = None
    version: object = None


class BoundedCache(Generic[K, V]):
    """Keeps the most recently used values.

    Unlike `functools.lru_cache`, it builds a value once when many threads want it at once.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[K, _Slot[V]] = OrderedDict()
        self._aside: OrderedDict[K, _Slot[V]] = OrderedDict()
        self._lock = threading.Lock()

    def get(
        self, key: K, build: Callable[[], V], version: object = None, *, aside: bool = False
    ) -> V:
        """A key keeps one value, which is built again when it is asked for in another version.

        Values that are kept `aside` have a room of their own, and so push out none of the others.
        """
        slots, size = (self._aside, _ROOM_ASIDE) if aside else (self._slots, self._size)
        with self._lock:
            slot = slots.setdefault(key, _Slot())
            slots.move_to_end(key)
            if len(slots) > size:
                slots.popitem(last=False)
        with slot.lock:
            if slot.value is None or slot.version != version:
                slot.value, slot.version = build(), version
            return slot.value

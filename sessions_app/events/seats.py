"""Who may run a session, and who may open a seat in it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from sessions_app.events.base import Event


@dataclass(frozen=True)
class CohostsChanged(Event):
    action = "cohosts"
    wakes_phones = False

    host: str
    added: bool

    def sentence(self) -> str:
        if self.added:
            return _("%(host)s became a co-host.") % {"host": self.host}
        return _("%(host)s is no longer a co-host.") % {"host": self.host}


@dataclass(frozen=True)
class OrganizerChanged(Event):
    action = "organizer"

    host: str

    def sentence(self) -> str:
        return _("%(host)s is now the organizer.") % {"host": self.host}


@dataclass(frozen=True)
class PairingRequested(Event):
    action = "pairing_requested"
    is_public = wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("A new device asked for the seat of %(name)s.") % {"name": self.name}


@dataclass(frozen=True)
class SeatMoved(Event):
    action = "seat_moved"
    wakes_phones = False

    name: str
    way: str  # "link" or "pairing"

    def sentence(self) -> str:
        return {
            "link": _("The seat of %(name)s was taken with a private link from the host."),
            "pairing": _("The seat of %(name)s was moved to a new device by pairing."),
        }[self.way] % {"name": self.name}


@dataclass(frozen=True)
class LinkReplaced(Event):
    action = "link_replaced"
    wakes_phones = False

    name: str

    def sentence(self) -> str:
        return _("The private link of %(name)s was replaced.") % {"name": self.name}


@dataclass(frozen=True)
class LinksReplaced(Event):
    action = "links_replaced"
    wakes_phones = False

    host: str

    def sentence(self) -> str:
        return _("The private links that %(host)s could have seen were replaced.") % vars(self)


@dataclass(frozen=True)
class HostAccessChanged(Event):
    action = "host_access"
    is_public = False

    host: str
    is_active: bool

    def sentence(self) -> str:
        if self.is_active:
            return _("The account of %(host)s is active again.") % vars(self)
        return _("The account of %(host)s was deactivated.") % vars(self)


@dataclass(frozen=True)
class DevicesChanged(Event):
    """A player's own doing, so it is not public as a host's hand-over is."""

    action = "devices"
    is_public = False

    name: str
    change: str  # "rejoined", "signed_out" or "others_signed_out"

    def sentence(self) -> str:
        return {
            "rejoined": _("%(name)s used their rejoin code on a new device."),
            "signed_out": _("%(name)s signed out on one device."),
            "others_signed_out": _("%(name)s signed out their other devices."),
        }[self.change] % {"name": self.name}

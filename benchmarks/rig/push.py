"""A stand-in on loopback for one phone's push service."""

import base64

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from benchmarks.rig.client import Client
from benchmarks.rig.listener import Listener

# They are fixed, so that a subscription in a release's archive can still be read.
_KEY, _AUTH = ec.derive_private_key(1, ec.SECP256R1()), bytes(16)


class PushService(Listener):
    """The site needs BATTLESHIP_PRIVATE_DESTINATIONS=1 to send to it."""

    def subscribe(self, phone: Client) -> None:
        point = _KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64.urlsafe_b64encode(point), "auth": base64.urlsafe_b64encode(_AUTH)}
        answer = phone.post("/notifications/on/", {"endpoint": self.url, **keys})
        assert answer.status == 204, answer.text

    def messages(self) -> list[str]:
        """Decrypted. A request that was cut off before its body is left out."""
        return [
            http_ece.decrypt(body, private_key=_KEY, auth_secret=_AUTH).decode()
            for body in self.bodies
            if body
        ]

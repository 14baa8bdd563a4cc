"""A browser's push service."""

import json
import re
import secrets

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from tests.outbox.stand_ins.server import Reply, StandIn


class PushService(StandIn):
    """A push service and the browsers behind it, after RFCs 8030, 8291 and 8292.

    It shares no code with the libraries that build the site's messages.
    """

    def forget(self):
        super().forget()
        self.shown = []

    def __enter__(self):
        self.browsers = {}
        return super().__enter__()

    def subscribe(self, name, site_key):
        """The fields that this player's browser would send to the site."""
        key, auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        path = f"/push/{len(self.browsers)}"
        self.browsers[path] = (name, site_key, key, auth)
        return {
            "endpoint": self.origin + path,
            "p256dh": urlsafe_base64_encode(_point_of(key)),
            "auth": urlsafe_base64_encode(auth),
        }

    def answer(self, request):
        name, site_key, key, auth = self.browsers[request.path]
        if not self._is_signed(request.headers["Authorization"], site_key):
            return Reply(403)
        if request.headers["Content-Encoding"] != "aes128gcm" or len(request.body) > 4096:
            return Reply(400)
        words = json.loads(_decrypt(request.body, key, auth))
        self.shown.append({**words, "to": name, "ttl": int(request.headers["TTL"])})
        return Reply(201)

    def _is_signed(self, header, site_key):
        token, named_key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]+)", header).groups()
        signed, _, signature = token.rpartition(".")
        pair = urlsafe_base64_decode(signature)
        try:
            _key_at(urlsafe_base64_decode(site_key)).verify(
                encode_dss_signature(int.from_bytes(pair[:32]), int.from_bytes(pair[32:])),
                signed.encode(),
                ec.ECDSA(SHA256()),
            )
        except InvalidSignature:
            return False
        claims = json.loads(urlsafe_base64_decode(signed.partition(".")[2]))
        is_fresh = 0 < claims["exp"] - self.now() <= 24 * 60 * 60
        return named_key == site_key and claims["aud"] == self.origin and is_fresh and claims["sub"]


def _point_of(key):
    return key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _key_at(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _decrypt(body, key, auth):
    salt, sender, sealed = body[:16], body[21:86], body[86:]
    shared = key.exchange(ec.ECDH(), _key_at(sender))
    secret = HKDF(SHA256(), 32, auth, b"WebPush: info\0" + _point_of(key) + sender).derive(shared)
    content_key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
    padded = AESGCM(content_key).decrypt(nonce, sealed, None).rstrip(b"\0")
    assert padded.endswith(b"\2")
    return padded[:-1]

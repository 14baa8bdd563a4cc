"""Stand-ins for Discord, Discourse, a bot and a push service, which listen on loopback.

The first two keep the limits and give the errors that the services' documentation and source
describe. Discord does not publish a webhook's rate limit: 5 requests in 2 seconds is assumed.
"""

import json
import math
import re
import secrets
import threading
from collections import deque
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

PNG = b"\x89PNG\r\n\x1a\n"


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes

    def form(self):
        """Its fields and its files, whether it is JSON or multipart."""
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return json.loads(self.body), {}
        whole = f"Content-Type: {kind}\r\n\r\n".encode() + self.body
        fields, files = {}, {}
        for part in BytesParser(policy=HTTP).parsebytes(whole).iter_parts():
            name = part.get_param("name", header="content-disposition")
            content = part.get_payload(decode=True)
            if part.get_filename():
                files[name] = content
            else:
                fields[name] = content.decode()
        return fields, files


@dataclass
class Reply:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Post:
    text: str
    picture: bytes | None = None
    pings: tuple = ()
    recipient: str = ""


class StandIn:
    """`interruptions` are used up in order, one for each request.

    Each is a `Reply` to give instead of the real one, or a function of the request that makes one.
    """

    def __init__(self, now=timezone.now):
        self.now = lambda: now().timestamp()
        self.interruptions, self._lock = deque(), threading.Lock()
        self.forget()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def forget(self):
        """All that it has been sent."""
        self.requests, self.statuses, self.posts, self._times = [], [], [], {}

    @property
    def texts(self):
        return [post.text for post in self.posts]

    def handle(self, request):
        self.requests.append(request)
        reply = self.interruptions.popleft() if self.interruptions else self.serve
        reply = reply(request) if callable(reply) else reply
        self.statuses.append(reply.status)
        return reply

    def serve(self, request):
        with self._lock:
            return self.answer(request)

    def answer(self, request):
        return Reply(204)

    def spend(self, bucket, most, seconds):
        """Counts a request if there is room. Gives the room that there was, and when more comes."""
        now = self.now()
        times = [at for at in self._times.get(bucket, []) if at > now - seconds]
        room = most - len(times)
        self._times[bucket] = times = times + [now] * (room > 0)
        return room, times[0] + seconds - now


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, body)
        reply = self.server.stand_in.handle(request)
        is_page = isinstance(reply.body, str)
        content = (reply.body if is_page else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "text/html" if is_page else "application/json", **reply.headers}
        try:
            self.send_response(reply.status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
        except OSError:
            pass  # The sender has hung up, or was killed.

    def log_message(self, *arguments):
        pass


class Discord(StandIn):
    TOKEN = "Zq3vTokenOfTheWebhook-0123456789_abcdefghijklmnopqrstuvwxyzABCDx7Qk"
    is_deleted = is_forum_channel = limits_uploads = False
    upload_limit = 10 * 1024 * 1024

    @property
    def url(self):
        return f"{self.origin}/api/webhooks/123456789012345678/{self.TOKEN}"

    @property
    def fields(self):
        return {"kind": "discord", "url": self.url}

    @staticmethod
    def rate_limited(seconds):
        body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
        return Reply(429, body, {"Retry-After": math.ceil(seconds), "X-RateLimit-Scope": "user"})

    def answer(self, request):
        if not re.match(r"DiscordBot \(\S+, \S+\)", request.headers["User-Agent"]):
            return Reply(403, {"message": "Cloudflare is blocking your request", "code": 40333})
        if self.is_deleted:
            return Reply(404, {"message": "Unknown Webhook", "code": 10015})
        if not request.path.endswith(f"/{self.TOKEN}"):
            return Reply(401, {"message": "Invalid Webhook Token", "code": 50027})
        room, reset = self.spend("webhook", 5, 2)
        reply = self._execute(request) if room else self.rate_limited(round(reset, 3))
        reply.headers |= {
            "X-RateLimit-Limit": 5,
            "X-RateLimit-Remaining": max(room - 1, 0),
            "X-RateLimit-Reset-After": f"{reset + 0.001:.3f}",
        }
        return reply

    def _execute(self, request):
        fields, files = request.form()
        message = json.loads(fields["payload_json"]) if "payload_json" in fields else fields
        content = message.get("content", "")
        if self.is_forum_channel and "thread_id" not in request.query:
            words = "Webhooks posted to forum channels must have a thread_name or thread_id"
            return Reply(400, {"message": words, "code": 220001})
        if files and self.limits_uploads:
            words = "Access to file uploads has been limited for this guild"
            return Reply(403, {"message": words, "code": 400001})
        if any(len(file) > self.upload_limit for file in files.values()):
            return Reply(413, {"message": "Request entity too large", "code": 40005})
        if not (content.strip() or files):
            return Reply(400, {"message": "Cannot send an empty message", "code": 50006})
        is_attached = all(
            f"files[{each['id']}]" in files for each in message.get("attachments", [])
        )
        if len(content) > 2000 or not is_attached:
            return Reply(400, {"message": "Invalid Form Body", "code": 50035})
        may_ping = message.get("allowed_mentions") != {"parse": []}
        pings = re.findall(r"@everyone|@here|<@[!&]?\d+>", content) if may_ping else []
        self.posts.append(Post(content, files.get("files[0]"), tuple(pings)))
        if request.query.get("wait") != "true":
            return Reply(204)
        return Reply(200, {"id": str(9_000_000_000 + len(self.posts)), "content": content})


class Discourse(StandIn):
    """With a forum's default settings. `posts` is the topic, and `messages` the private ones."""

    KEY, USER, TOPIC = "4f1c9be07a5d4c38" * 4, "quartermaster", 4711
    is_staff = may_upload = True
    is_closed = False

    def __init__(self, *arguments, users=(), **options):
        super().__init__(*arguments, **options)
        self.users = {user.lower() for user in users}

    def forget(self):
        super().forget()
        self.messages, self._uploads, self._answered, self._posted = [], {}, {}, {}

    @property
    def url(self):
        return f"{self.origin}/forum/t/autumn-salvo/{self.TOPIC}/3"

    @property
    def fields(self):
        return {
            "kind": "discourse",
            "url": self.url,
            "api_key": self.KEY,
            "api_username": self.USER,
        }

    @staticmethod
    def rate_limited(seconds):
        seconds = math.ceil(seconds)
        words = f"You’ve performed this action too many times. Please wait {seconds} seconds."
        body = {"errors": [words], "error_type": "rate_limit", "extras": {"wait_seconds": seconds}}
        return Reply(429, body, {"Retry-After": seconds})

    def answer(self, request):
        given = (request.headers.get("Api-Key"), request.headers.get("Api-Username"))
        is_upload = request.path == "/forum/uploads.json"
        if not is_upload and request.path != "/forum/posts.json":
            words = "The requested URL or resource could not be found."
            return Reply(404, {"errors": [words], "error_type": "not_found"})
        if given != (self.KEY, self.USER) or (is_upload and not self.may_upload):
            words = (
                "You are not permitted to view the requested resource. "
                "The API username or key is invalid."
            )
            return Reply(403, {"errors": [words], "error_type": "invalid_access"})
        room, reset = self.spend("key", 60, 60)
        if not room:
            return self.rate_limited(reset)
        fields, files = request.form()
        if is_upload:
            return self._upload(fields, files)
        # For two minutes, the same request through the API is given the same answer.
        at, reply = self._answered.get(request.body, (-math.inf, None))
        if self.now() - at > 120:
            reply = self._create(fields)
            if reply.status != 429:
                self._answered[request.body] = (self.now(), reply)
        return reply

    def _upload(self, fields, files):
        if not (fields.get("upload_type") or fields.get("type")):
            return Reply(400, {"errors": ["param is missing"], "error_type": "invalid_parameters"})
        if not files.get("file", b"").startswith(PNG) or len(files["file"]) > 4096 * 1024:
            return Reply(
                422, {"errors": ["Sorry, but we couldn't determine the size of the image."]}
            )
        address = f"upload://picture{len(self._uploads)}.png"
        self._uploads[address] = files["file"]
        return Reply(200, {"id": len(self._uploads), "url": "/uploads/x.png", "short_url": address})

    def _create(self, fields):
        raw, is_private = fields["raw"], fields.get("archetype") == "private_message"
        if error := self._fault(fields, is_private):
            return Reply(422, {"action": "create_post", "errors": [error]})
        limits = [("post", 1, 5), *[("messages", 20, 86400)] * is_private]
        for room, reset in (self.spend(*limit) for limit in limits if not self.is_staff):
            if not room:
                return self.rate_limited(reset)
        self._posted[raw] = self.now()
        upload = re.search(r"!\[[^]]*\]\((upload://[^)]+)\)", raw)
        post = Post(
            raw,
            self._uploads[upload[1]] if upload else None,
            tuple(re.findall(r"(?<!\w)@\w+", raw)),
            fields.get("target_recipients", ""),
        )
        (self.messages if is_private else self.posts).append(post)
        return Reply(200, {"id": 100 + len(self._posted), "topic_id": fields.get("topic_id", 1)})

    def _fault(self, fields, is_private):
        raw, least = fields["raw"], 10 if is_private else 20
        if is_private and not set(fields["target_recipients"].lower().split(",")) <= self.users:
            return "One of the users you are sending this message to could not be found."
        if is_private and len(fields.get("title", "")) < 2:
            return "Title is too short (minimum is 2 characters)"
        if not is_private and (fields["topic_id"] != self.TOPIC or self.is_closed):
            return (
                "Something has gone wrong. "
                "Perhaps this topic was closed or deleted while you were looking at it?"
            )
        if not (is_private or self.is_staff) and len(self.posts) >= 3:
            # Nobody else writes in this topic, and somebody else started it.
            return (
                "No more than 3 consecutive replies are allowed. "
                "Please edit your previous reply, or wait for someone to reply to you."
            )
        if len(re.sub(r"<!--.*?-->", "", raw).strip()) < least:
            return f"Body is too short (minimum is {least} characters)"
        if len(raw) > 32000:
            return f"Body is limited to 32000 characters; you entered {len(raw)}."
        if not self.is_staff and self.now() - self._posted.get(raw, -math.inf) < 300:
            return "Body is too similar to what you recently posted"
        return None


class Bot(StandIn):
    """Once it has its `secret`, it takes only what is signed with it."""

    secret = None

    def forget(self):
        super().forget()
        self.events = []

    @property
    def url(self):
        return f"{self.origin}/hooks/a-path-that-is-secret-too"

    @property
    def fields(self):
        return {"kind": "webhook", "url": self.url}

    @property
    def actions(self):
        return [event["action"] for event in self.events]

    def answer(self, request):
        try:
            event = Webhook(self.secret).verify(request.body, dict(request.headers))
        except WebhookVerificationError:
            return Reply(401, "A bad signature.")
        self.events.append(event)
        self.posts.append(Post(request.body.decode()))
        return Reply(204)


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

"""A small HTTP client for the real server: it keeps cookies and passes the CSRF check."""

import http.client
import json
from dataclasses import dataclass
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urljoin, urlsplit


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    path: str

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)

    def form(self, action):
        """The fields, as the page fills them in, of its first POST form whose action ends so."""
        parser = _Forms(self.path)
        parser.feed(self.text)
        for path, fields in parser.forms:
            if urlsplit(path).path.endswith(action):
                return fields
        found = [path for path, _ in parser.forms]
        raise LookupError(f"{self.path} ({self.status}) has no form for {action}, only {found}")


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self._page, self._fields, self.forms = page, {}, []

    def handle_starttag(self, tag, attributes):
        element = dict(attributes)
        if tag == "form":
            self._fields = {}
            if element.get("method", "").lower() == "post":
                self.forms.append((urljoin(self._page, element.get("action") or ""), self._fields))
        elif tag == "input" and "name" in element:
            if element.get("type") not in ("checkbox", "radio"):
                self._fields[element["name"]] = element.get("value") or ""
            elif "checked" in element:
                self._fields[element["name"]] = element.get("value") or "on"

    def handle_endtag(self, tag):
        if tag == "form":
            self._fields = {}


class Client:
    """One person's browser, without JavaScript. It only ever connects to loopback."""

    def __init__(self, port, *, headers=None, timeout=60):
        self.port = port
        self.headers = headers or {}
        self.cookies = {}
        self.timeout = timeout

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, fields=None, *, headers=None, **options):
        if "csrftoken" not in self.cookies:
            self.get("/accounts/login/")
        fields = {**(fields or {}), "csrfmiddlewaretoken": self.cookies.get("csrftoken", "")}
        headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        body = urlencode(fields, doseq=True).encode()
        return self.request("POST", path, body, headers=headers, **options)

    def sign_in(self, username, password):
        fields = {"username": username, "password": password}
        response = self.post("/accounts/login/", fields, follow=False)
        assert response.status == 302, response.text
        return self

    def request(self, method, path, body=None, *, headers=None, follow=True):
        sent = {**self.headers, **(headers or {})}
        if self.cookies:
            sent["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = self._connect()
        try:
            connection.request(method, path, body, sent)
            answer = connection.getresponse()
            response = Response(answer.status, answer.headers, answer.read(), path)
        finally:
            connection.close()
        self._keep_cookies(response)
        if follow and response.status in (302, 303):
            target = urlsplit(urljoin(path, response.headers["Location"]))
            return self.get(target.path + (f"?{target.query}" if target.query else ""))
        return response

    def _connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=self.timeout)

    def _keep_cookies(self, response):
        for header in response.headers.get_all("Set-Cookie", []):
            for name, cookie in SimpleCookie(header).items():
                if cookie["max-age"] == "0":
                    self.cookies.pop(name, None)
                else:
                    self.cookies[name] = cookie.coded_value

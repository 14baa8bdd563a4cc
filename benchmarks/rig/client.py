"""A small HTTP client for the real server: it keeps cookies and passes the CSRF check."""

import http.client
import json
from collections.abc import Mapping
from dataclasses import dataclass
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from typing import Any, Self
from urllib.parse import urlencode, urljoin, urlsplit

Headers = Mapping[str, str] | None


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    path: str

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return json.loads(self.body)

    def form(self, action: str) -> dict[str, str]:
        """The fields, as the page fills them in, of its first POST form whose action ends so."""
        parser = _Forms(self.path)
        parser.feed(self.text)
        for path, fields in parser.forms:
            if urlsplit(path).path.endswith(action):
                return fields
        found = [path for path, _ in parser.forms]
        raise LookupError(f"{self.path} ({self.status}) has no form for {action}, only {found}")


class _Forms(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self._page, self._select = page, ""
        self._fields: dict[str, str] = {}
        self.forms: list[tuple[str, dict[str, str]]] = []

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        element = {name: value or "" for name, value in attributes}
        if tag == "form":
            self._fields = {}
            if element.get("method", "").lower() == "post":
                self.forms.append((urljoin(self._page, element.get("action", "")), self._fields))
        elif tag == "select":
            self._select = element.get("name", "")
        elif tag == "option" and "selected" in element:
            self._fields[self._select] = element.get("value", "")
        elif tag == "input" and "name" in element:
            if element.get("type") not in ("checkbox", "radio"):
                self._fields[element["name"]] = element.get("value", "")
            elif "checked" in element:
                self._fields[element["name"]] = element.get("value") or "on"

    def handle_endtag(self, tag: str) -> None:
        if tag == "form":
            self._fields = {}


class Client:
    """One person's browser, without JavaScript. It only ever connects to loopback."""

    def __init__(self, port: int, *, headers: Headers = None, timeout: float = 60) -> None:
        self.port = port
        self.headers = headers or {}
        self.cookies: dict[str, str] = {}
        self.timeout = timeout

    def get(self, path: str, *, headers: Headers = None, follow: bool = True) -> Response:
        return self.request("GET", path, headers=headers, follow=follow)

    def post(
        self,
        path: str,
        fields: Mapping[str, object] | None = None,
        *,
        headers: Headers = None,
        follow: bool = True,
    ) -> Response:
        if "csrftoken" not in self.cookies:
            self.get("/accounts/login/")
        fields = {**(fields or {}), "csrfmiddlewaretoken": self.cookies.get("csrftoken", "")}
        headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        body = urlencode(fields, doseq=True).encode()
        return self.request("POST", path, body, headers=headers, follow=follow)

    def submit(self, path: str, fields: Mapping[str, object] | None = None) -> Response:
        """Load the form at that address, and send it with these fields changed."""
        return self.post(path, {**self.get(path).form(path), **(fields or {})})

    def sign_in(self, username: str, password: str) -> Self:
        fields = {"username": username, "password": password}
        response = self.post("/accounts/login/", fields, follow=False)
        assert response.status == 302, response.text
        return self

    def request(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        headers: Headers = None,
        follow: bool = True,
    ) -> Response:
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

    def _connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=self.timeout)

    def _keep_cookies(self, response: Response) -> None:
        for header in response.headers.get_all("Set-Cookie", []):
            for name, cookie in SimpleCookie(header).items():
                if cookie["max-age"] == "0":
                    self.cookies.pop(name, None)
                else:
                    self.cookies[name] = cookie.coded_value

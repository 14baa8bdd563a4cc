"""Debian's Firefox and WebKit, which Playwright cannot drive, through a few WebDriver commands.

WebKit takes the commands over HTTP. Firefox takes the same ones over its own protocol, Marionette,
and so needs no geckodriver, which Debian lacks.
"""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress

import httpx
import pytest

from benchmarks.rig.server import free_port, wait_until

WIDTH, HEIGHT = 375, 667

# Each command's name in Marionette, and its method and path in WebDriver.
_COMMANDS = {
    "Navigate": ("POST", "url"),
    "FindElement": ("POST", "element"),
    "ElementClick": ("POST", "element/{id}/click"),
    "ElementSendKeys": ("POST", "element/{id}/value"),
    "ExecuteScript": ("POST", "execute/sync"),
    "SetWindowRect": ("POST", "window/rect"),
    "TakeScreenshot": ("GET", "screenshot"),
}


class DriverError(Exception):
    pass


class Browser(ExitStack):
    """`with Firefox(folder) as phone:` opens one window, as narrow as a phone.

    Its proxy for every address but 127.0.0.1 is a port that refuses all connections.
    """

    packages: dict[str, str]  # Each program that it needs, with its Debian package.

    def __init__(self, folder):
        super().__init__()
        if not all(map(shutil.which, self.packages)):
            pytest.skip(f"to test this browser, apt install {' '.join(self.packages.values())}")
        self.folder = folder

    def __enter__(self):
        try:
            dead_end = self.enter_context(socket.socket())
            dead_end.bind(("127.0.0.1", 0))
            self._start(free_port(), dead_end.getsockname()[1])
            bars = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self._send("SetWindowRect", width=WIDTH + bars[0], height=HEIGHT + bars[1])
        except BaseException:
            self.close()
            raise
        return self

    def open(self, url):
        self._send("Navigate", url=url)

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def tap(self, selector):
        self._click("css selector", selector)

    def press(self, words):
        button = f"//*[self::button or self::a][normalize-space() = '{words}']"
        self._click("xpath", button)

    def _click(self, using, value):
        """An update of the page can replace the element between finding it and the click."""

        def is_clicked():
            try:
                self._send("ElementClick", id=self._find(using, value))
            except DriverError as error:
                if "stale" not in str(error).lower():
                    raise
                return False
            return True

        wait_until(is_clicked, f"{value} to stay on the page")

    def type(self, selector, text):
        self._send("ElementSendKeys", id=self._find("css selector", selector), text=text)

    def cells(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(c => c.dataset.cell)"
        return sorted(self.run(script, f"[data-cell]{selector}") or [])

    def sees(self, words):
        """Wait until the page shows them. A page that is being left may not answer."""

        def is_shown():
            with suppress(DriverError):
                return self.run("return document.readyState == 'complete'") and words in self.text()

        wait_until(is_shown, f"the page to show “{words}”")

    def text(self):
        """Firefox answers None if the page is left meanwhile, so the next one is then asked."""
        shown = wait_until(lambda: self.run("return document.body?.innerText"), "some text")
        return " ".join(shown.split())

    def screenshot(self, name):
        image = base64.b64decode(self._send("TakeScreenshot", full=False))
        (self.folder / f"{name}.png").write_bytes(image)

    def _find(self, using, value):
        (element,) = self._send("FindElement", using=using, value=value).values()
        return element

    def _launch(self, command, port, **env):
        ours = {"PATH": os.environ["PATH"], "HOME": self.folder, "LANG": "C.UTF-8", **env}
        process = subprocess.Popen(command, env=ours, start_new_session=True)
        self.callback(_end, process)

        def is_listening():
            assert process.poll() is None, f"{command[0]} has stopped."
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(is_listening, f"{command[0]} to start")


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()


class Firefox(Browser):
    packages = {"firefox-esr": "firefox-esr"}

    def _start(self, port, proxy_port):
        preferences = {
            "marionette.port": port,
            "network.proxy.type": 1,
            **{f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")},
            **{f"network.proxy.{kind}_port": proxy_port for kind in ("http", "ssl")},
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            "network.dns.disabled": True,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "app.update.disabledForTesting": True,
            "app.normandy.enabled": False,
            "extensions.update.enabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "datareporting.healthreport.uploadEnabled": False,
            "toolkit.telemetry.enabled": False,
            # These spare processor time.
            "fission.autostart": False,
            "dom.ipc.processPrelaunch.enabled": False,
            "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        }
        lines = [f'user_pref("{name}", {json.dumps(to)});' for name, to in preferences.items()]
        (profile := self.folder / "profile" / "chrome").mkdir(parents=True)
        (profile.parent / "user.js").write_text("\n".join(lines))
        # Without its toolbars, the window can be as narrow as a phone.
        (profile / "userChrome.css").write_text(
            ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }"
        )
        command = ["firefox-esr", "--headless", "--marionette", "--profile", profile.parent]
        self._launch(command, port, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1")
        connection = self.enter_context(socket.create_connection(("127.0.0.1", port), timeout=90))
        self._stream = self.enter_context(connection.makefile("rwb"))
        self._read()  # Its greeting.
        self._send("NewSession")

    def _send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        if error:
            raise DriverError(error["message"])
        return result.get("value")

    def _read(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


class WebKit(Browser):
    packages = {"WebKitWebDriver": "webkit2gtk-driver", "xvfb-run": "xvfb", "xauth": "xauth"}

    def _start(self, port, proxy_port):
        # With a small toolbar, the window can be as narrow as a phone.
        (styles := self.folder / ".config" / "gtk-3.0").mkdir(parents=True)
        (styles / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
        command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
        self._launch(command, port, WEBKIT_DISABLE_COMPOSITING_MODE="1", TMPDIR=self.folder)
        self._http = self.enter_context(httpx.Client(timeout=90, trust_env=False))
        proxy = dict.fromkeys(["httpProxy", "sslProxy"], f"127.0.0.1:{proxy_port}")
        wanted = {"proxy": {"proxyType": "manual", "noProxy": ["127.0.0.1"], **proxy}}
        sessions = f"http://127.0.0.1:{port}/session"
        session = self._request("POST", sessions, {"capabilities": {"alwaysMatch": wanted}})
        self._session = f"{sessions}/{session['sessionId']}"

    def _send(self, command, **parameters):
        method, path = _COMMANDS[command]
        return self._request(method, f"{self._session}/{path.format(**parameters)}", parameters)

    def _request(self, method, url, body):
        answer = self._http.request(method, url, json=body if method == "POST" else None)
        if answer.is_error:
            raise DriverError(answer.text)
        return answer.json()["value"]

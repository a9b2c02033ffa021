"""Drives a stock Firefox, which Playwright cannot, by its own protocol: Marionette."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

# With no names and no proxy, the browser reaches only the site.
SETTINGS = {
    "ui.prefersReducedMotion": 1,
    "marionette.port": 0,
    "network.proxy.type": 0,
    "network.dns.disabled": True,
}
PATIENCE_SECONDS = 120


def eventually(condition):
    """Return a condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the browser never got there"
        time.sleep(0.2)
    return value


@contextmanager
def running(program, profile):
    """Yield a headless Firefox with a new profile."""
    profile.mkdir()
    lines = [f"user_pref({json.dumps(key)}, {json.dumps(x)});" for key, x in SETTINGS.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "MarionetteActivePort"
            port = int(eventually(lambda: file.exists() and file.read_text()))
            with socket.create_connection(("127.0.0.1", port)) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, connection):
        self.connection = connection
        self._receive()  # its greeting
        self.send("NewSession")
        self.send("SetTimeouts", implicit=1000 * PATIENCE_SECONDS)

    def _receive(self):
        length = b""
        while not length.endswith(b":"):
            length += self.connection.recv(1) or b":"
        return json.loads(self.connection.recv(int(length[:-1]), socket.MSG_WAITALL))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.connection.sendall(b"%d:%s" % (len(message), message))
        _kind, _number, error, result = self._receive()
        assert not error, error
        return (result or {}).get("value")

    def _find(self, selector):
        [reference] = self.send("FindElement", using="css selector", value=selector).values()
        return reference

    def visit(self, address):
        self.send("Navigate", url=address)

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self._find(selector), text=text)

    def wait_for(self, selector, text):
        script = "return document.querySelector(arguments[0])?.innerText ?? ''"
        eventually(lambda: text in self.send("ExecuteScript", script=script, args=[selector]))

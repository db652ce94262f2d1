"""Debian's Firefox, which Playwright cannot drive, over its own Marionette protocol."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from support import program, wait_for

OFFLINE = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
    "toolkit.telemetry.enabled": False,
}
LEAN = {
    "browser.newtabpage.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "ui.prefersReducedMotion": 1,
}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._read()  # its greeting
        self.call("NewSession")
        self.call("SetTimeouts", implicit=20_000)

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._read()
        assert not error, error
        return result and result.get("value")

    def element(self, command, selector):
        """A command on the first element that matches, once there is one."""
        (id,) = self.call("FindElement", using="css selector", value=selector).values()
        return self.call(command, id=id)

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))


@contextmanager
def firefox(folder):
    """A browser that keeps its profile and its downloads in the folder."""
    saving = {"browser.download.dir": str(folder), "browser.download.folderList": 2}
    settings = OFFLINE | LEAN | saving | {"marionette.port": 0}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}) as process:
        try:
            address = "127.0.0.1", int(wait_for(lambda: port.exists() and port.read_text()))
            with socket.create_connection(address, timeout=60) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.kill()

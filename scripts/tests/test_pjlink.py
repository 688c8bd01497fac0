"""PJLink through the binary, against a slow projector that pypjlink's client also understands."""

import hashlib
import select
import shutil
import socketserver
import threading
from contextlib import contextmanager

import pypjlink
import pytest

from prompter import prompter
from rig import ROOT, Show, until

PASSWORD = "JBMIAProjectorLink"


class Projector(socketserver.BaseRequestHandler):
    """It warms up until the test lets it finish, and notes a request that comes out of turn."""

    def handle(self):
        state, proof = self.server, hashlib.md5(f"498e4a67{PASSWORD}".encode()).hexdigest()
        self.request.sendall(b"PJLINK 1 498e4a67\r")
        while line := self.request.recv(256).decode():
            if not line.startswith(proof):
                return self.request.sendall(b"PJLINK ERRA\r")
            command, parameter = line.removeprefix(proof).split(maxsplit=1)
            is_early = select.select([self.request], [], [], 0.1)[0]
            if line.count("\r") != 1 or (is_early and self.request.recv(1)):
                state.overlaps += 1
            self.request.sendall(f"{command}={self.answer(command, parameter.strip())}\r".encode())
            proof = ""
            if state.hangs_up:
                break
        return None

    def answer(self, command, parameter):
        settings = self.server.settings
        self.server.requests.append(f"{command} {parameter}")
        if command != "%1POWR" and settings["%1POWR"] != "1":
            return "ERR3"
        if parameter == "?":
            return settings[command]
        if parameter == "59":
            return "ERR2"
        settings[command] = "3" if (command, parameter) == ("%1POWR", "1") else parameter
        return "OK"


@contextmanager
def projector(hangs_up=False):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Projector) as server:
        server.daemon_threads, server.hangs_up = True, hangs_up
        server.settings = {"%1POWR": "0", "%1INPT": "11", "%1AVMT": "30"}
        server.requests, server.overlaps = [], 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def show_for(folder, server, password):
    device = f"""<device name="p" protocol="pjlink" host="127.0.0.1:{server.server_address[1]}">
      <input field="power" to="P" signal="ONE"/></device>"""
    return prompter(folder, device, venue=f'<device name="p" password="{password}"/>')


def test_the_stand_in_speaks_pjlink():
    with projector() as server, pypjlink.Projector.from_address(*server.server_address) as client:
        client.authenticate(PASSWORD)
        client.set_power("on")
        assert client.get_power() == "warm-up"


@pytest.mark.parametrize("hangs_up", [False, True])
def test_a_slow_projector_is_on_only_when_that_is_read_back(tmp_path, hangs_up):
    with projector(hangs_up) as server, show_for(tmp_path, server, PASSWORD) as show:
        show.expect("one off")
        for command in ("input set 31", "on", "shutter on"):
            show.send("SFX", f"p {command}")
        show.expect("one warming")
        asked = server.requests.count("%1POWR ?")
        until(lambda: server.requests.count("%1POWR ?") > asked + 1, "more looks")
        assert show.logged("done") == []

        server.settings["%1POWR"] = "1"
        show.expect("done ok", 3)
        assert server.settings == {"%1POWR": "1", "%1INPT": "31", "%1AVMT": "31"}
        assert show.do("p input set 59") == "failed"
        assert (server.overlaps, server.requests.count("%1POWR 1")) == (0, 1)
        assert show.heard() == ["one off", "one warming", "one on"]
        assert show.logged("-") == []


def test_a_wrong_password_leaves_it_offline(tmp_path):
    with projector() as server, show_for(tmp_path, server, "guess") as show:
        until(lambda: "p is offline: the password is wrong" in show.said(), "the warning")
        assert show.do("p on") == "failed"
        assert "guess" not in show.said()


def test_a_kiosk_that_is_closed_switches_its_projector_off(tmp_path):
    with projector() as server:
        server.settings["%1POWR"] = "1"
        place = f'host="127.0.0.1:{server.server_address[1]}" password="{PASSWORD}"'
        (tmp_path / "venue.xml").write_text(f'<device name="projector" {place}/>')
        shutil.copytree(ROOT / "examples" / "kiosk", tmp_path / "kiosk")
        hours = tmp_path / "kiosk" / "hours.xml"
        hours.write_text(hours.read_text().replace('"18:00"', '"10:00"'))
        with Show(tmp_path, tmp_path / "kiosk", "--venue", str(tmp_path / "venue.xml")):
            until(lambda: server.settings["%1POWR"] == "0", "the projector to be switched off")

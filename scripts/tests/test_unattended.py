"""A show with nobody on site: its webhook, its alert rules, and its life under systemd."""

import json
import os
import queue
import re
import select
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from device_rig import call, dramaturg
from lab.soak import is_flat
from rig import PATIENCE, ROOT, Broker, Replica, Show, binary, free_port, until

STARTER, DEPLOY = ROOT / "examples" / "starter", ROOT / "deploy"


@contextmanager
def webhook(*statuses):
    """It answers with these, and then with 200."""
    posts, answers = queue.Queue(), iter(statuses)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(next(answers, 200))
            self.end_headers()
            posts.put((self.path, body))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/hook?key=secret", posts
        finally:
            server.shutdown()


def test_a_crash_and_a_scripts_error_are_posted_until_the_webhook_takes_them(tmp_path):
    (tmp_path / "show.xml").write_text(
        """<show name="Kiosk"><agent name="A"><var name="list" value="[]"/>
          <action signal="RESUMED"><asl>list = list[3];</asl></action></agent></show>"""
    )
    with Show(tmp_path, tmp_path) as first:
        assert dramaturg(tmp_path, "send", "A", "X", "--connect", first.address).returncode == 0
    with webhook(503) as (url, posts), Show(tmp_path, tmp_path, "--alert", url) as show:
        (_, refused), (path, taken) = posts.get(timeout=PATIENCE), posts.get(timeout=PATIENCE)
        until(lambda: "can post an alert again" in show.said(), "the news")
        assert show.stop() == 0
        later = [alert for _, post in posts.queue for alert in post["alerts"]]
    assert (path, taken["show"], taken["omitted"]) == ("/hook?key=secret", "Kiosk", 0)
    assert taken["text"].startswith("Kiosk: resuming at tick")
    assert refused["alerts"][0] == taken["alerts"][0] not in later
    assert any(alert.startswith("error in A: ") for alert in taken["alerts"] + later)
    assert ("it answered 503" in show.said(), "secret" in show.said()) == (True, False)


def test_a_show_that_cannot_start_says_so_before_it_ends(tmp_path):
    with webhook() as (url, posts), socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        assert (
            dramaturg(tmp_path, "run", STARTER, "--listen", listen, "--alert", url).returncode == 2
        )
        assert "cannot listen" in posts.get(timeout=PATIENCE)[1]["text"]
        (tmp_path / "show.xml").write_text("<show")
        assert dramaturg(tmp_path, "run", tmp_path, "--alert", url).returncode == 2
        assert "does not load" in posts.get(timeout=PATIENCE)[1]["text"]


def test_a_webhook_that_is_away_holds_nothing_up_and_a_bad_one_is_refused(tmp_path):
    with Show(tmp_path, STARTER, "--alert", f"http://127.0.0.1:{free_port()}/") as show:
        until(lambda: "running from" in show.said(), "the show")
        assert dramaturg(tmp_path, "send", "Lamp", "X", "--connect", show.address).returncode == 0
        show.restart()
        until(lambda: "cannot post an alert" in show.said(), "a warning")
        assert dramaturg(tmp_path, "send", "Lamp", "X", "--connect", show.address).returncode == 0
        assert show.stop() == 0
    for bad in ("127.0.0.1/hook", "ftp://127.0.0.1/", "http://me:pw@127.0.0.1/"):
        assert "http:// or https://" in dramaturg(tmp_path, "run", STARTER, "--alert", bad).stderr


def test_each_alert_rule_fires_when_it_should():
    folder = DEPLOY / "prometheus"
    call("promtool", "test", "rules", folder / "alerts.test.yml")
    for config in ("lab.yml", "standby.yml"):
        call("promtool", "check", "config", "--syntax-only", folder / config)
    rules = re.findall(r"alert: (\w+)", (folder / "alerts.yml").read_text())
    assert set(rules) == set(
        re.findall(r'alertname="(\w+)"', (folder / "alerts.test.yml").read_text())
    )
    manual = (ROOT / "docs" / "unattended.md").read_text("utf-8")
    assert [rule for rule in rules if f"`{rule}`" not in manual] == []


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        text = unit.read_text().replace("/usr/local/bin/dramaturg", str(binary()))
        (tmp_path / unit.name).write_text(text)
    names = ("dramaturg.service", "dramaturg-screen.service", "dramaturg@story.service")
    command = ["systemd-analyze", "verify", "--man=no", *(tmp_path / name for name in names)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, re.findall(r".*dramaturg.*", done.stderr)) == (0, [])


@pytest.fixture
def manager(tmp_path, monkeypatch):
    """The socket at which systemd would hear from what is started after this."""
    # As systemd does, this names the process that is to feed the watchdog.
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\nWATCHDOG_PID=$$ exec "{binary()}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("BINARY", str(wrapper))
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "n"))
    monkeypatch.setenv("WATCHDOG_USEC", "200000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(tmp_path / "n"))
        manager.settimeout(PATIENCE)
        yield manager


@pytest.mark.parametrize("service", ["show", "planner"])
def test_systemd_is_told_when_it_is_ready_and_its_watchdog_is_fed(service, manager, tmp_path):
    with Show(tmp_path, STARTER) if service == "show" else Replica(tmp_path, service) as it:
        assert manager.recv(99) == b"READY=1\n"
        assert {manager.recv(99) for _ in range(5)} == {b"WATCHDOG=1\n"}
        # A manager that has gone is no reason to fail.
        manager.close()
        assert it.stop() == 0


def test_an_engine_that_hangs_starves_the_watchdog(manager, tmp_path):
    # A standby reads its journal on the thread that ticks, and a pipe is a disk that never answers.
    pipe = tmp_path / "journal" / "persistent"
    pipe.parent.mkdir()
    os.mkfifo(pipe)
    with Broker(tmp_path) as broker:
        flags = ("--standby", "--bus", broker.url, "--journal", str(pipe.parent))
        with Replica(tmp_path, "story", str(STARTER), *flags):
            assert manager.recv(99) == b"READY=1\n"
            with pipe.open("wb"):
                # Those that were on their way, and then none in ten times their usual interval.
                fed = 0
                while fed < 30 and select.select([manager], [], [], 0.5)[0]:
                    fed += len(manager.recv(99).splitlines())
                assert fed < 30
                pipe.unlink()
            assert {manager.recv(99) for _ in range(5)} == {b"WATCHDOG=1\n"}


def test_the_soak_tells_a_leak_from_a_filling_up():
    assert is_flat("open files", [10, 20, 30, 31, 29, 30, 32, 31])
    assert not is_flat("open files", range(10, 50, 5))

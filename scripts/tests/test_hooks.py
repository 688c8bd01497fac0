"""HTTP hooks through the binary: from curl, and to Python's own server."""

import json
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from prompter import prompter
from rig import PATIENCE, free_port, until

INPUTS = """
  <input path="/ring" to="P" signal="NONE"/>
  <input path="/say" method="POST" to="P" signal="ONE"/>
  <input path="/score" field="team points" to="P" signal="TWO"/>"""

OUTPUTS = """
  <output name="relay" method="GET" path="/relay/0?turn={1}" on="on" off="off"/>
  <output name="say" type="event" path="/say/{1}?who={1}" payload='{"text": "Hi {1}"}'/>
  <output name="broken" type="event" path="/broken"/>"""

NASTY = 'a/b?c=d&e#f %2e "}\\\r\nHost: é'


def curl(port, target, *flags, body=None):
    data = ["--data-binary", "@-"] if body is not None else []
    command = ["curl", "-qs", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", *flags]
    command += [*data, f"http://127.0.0.1:{port}{target}"]
    return int(subprocess.run(command, input=body, capture_output=True, timeout=PATIENCE).stdout)


def hook(listen, more=""):
    return f'<device name="web" protocol="http" listen="{listen}" {more}>{INPUTS}</device>'


def test_requests_become_signals_and_bad_ones_are_told_why(tmp_path):
    port = free_port()
    with prompter(tmp_path, hook(port)) as show, socket.socket() as idler:
        show.expect("+web")
        idler.connect(("127.0.0.1", port))
        assert curl(port, "/nothing") == 404
        assert curl(port, "/say") == curl(port, "/ring", "--head") == 405
        assert curl(port, "/score?team=Owls") == curl(port, "/score", body=b"{") == 400
        assert curl(port, "/say", body=b"\xff") == 400
        assert curl(port, "/say", body=b"x" * 65537) == 413
        assert curl(port, "/ring", "-H", "Big: " + "x" * 40000) in (0, 431)
        assert curl(port, "/ring", "-H", "Origin: http://example.org") == 403

        assert curl(port, "/ring/") == 202
        assert curl(port, "/say", "-H", "Transfer-Encoding: chunked", body=b"0451") == 202
        assert curl(port, "/score?team=Owls+%26+Co&points=3") == 202
        assert curl(port, "/score", body=b"points=4&team=Bats") == 202
        assert curl(port, "/score", "--http1.0", body=b'{"team": "{@A}", "points": 5}') == 202
        show.expect("two {@A},5")
        expected = ["none", "one 0451", "two Owls & Co,3", "two Bats,4", "two {@A},5"]
        assert show.heard() == expected


def test_a_token_or_a_list_of_senders_keeps_others_out(tmp_path):
    port, venue = free_port(), '<device name="web" token="open sesame"/>'
    with prompter(tmp_path, hook(port, 'from="127.0.0.1"'), venue=venue) as show:
        show.expect("+web")
        assert curl(port, "/ring") == curl(port, "/nothing?token=open") == 401
        assert curl(port, "/ring?token=open+sesame", "--interface", "127.0.0.2") == 0
        assert curl(port, "/ring?token=open+sesame") == 202
        assert curl(port, "/say", "-H", "Authorization: Bearer open sesame", body=b"in") == 202
        show.expect("one in")
        assert show.logged("none") == ["none"]


class Recorder(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, self.headers, body))
        usual = 500 if self.path == "/broken" else 200
        self.send_response(self.server.refusals.pop(0) if self.server.refusals else usual)
        self.end_headers()

    def do_POST(self):
        self.do_GET()


@contextmanager
def server(port, certificate=None, refusals=()):
    with ThreadingHTTPServer(("127.0.0.1", port), Recorder) as http:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            http.socket = context.wrap_socket(http.socket, server_side=True)
        http.requests, http.refusals = [], list(refusals)
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield http.requests
        http.shutdown()


def caller(port, more=""):
    place = f'host="127.0.0.1:{port}" poll="200ms" {more}'
    return f'<device name="box" protocol="http" {place}>{OUTPUTS}</device>'


def test_commands_become_requests_in_which_words_stay_words(tmp_path):
    port, venue = free_port(), '<device name="box" user="Aladdin" password="open sesame"/>'
    with prompter(tmp_path, caller(port), venue=venue) as show:
        with server(port) as requests:
            show.expect("+box")
            assert show.ask("QUOTE", "box", "say", NASTY) == "ok"
            method, target, headers, body = requests[-1]
            url = urlsplit(target)
            assert (method, [unquote(it) for it in url.path.split("/")]) == (
                "POST",
                ["", "say", NASTY],
            )
            assert parse_qs(url.query) == {"who": [NASTY]}
            assert json.loads(body) == {"text": f"Hi {NASTY}"}
            assert headers["Content-Type"] == "application/json"
            assert headers["Authorization"] == "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="

            assert show.ask("QUOTE", "box", "say", "..") == show.do("box broken") == "failed"
            assert show.do("box relay on") == "ok"
        show.expect("-box")
        assert show.do("box say late") == "failed"
        with server(port) as requests:
            until(lambda: requests, "the state")
            assert show.stop() == 0
            assert [it[:2] for it in requests] == [
                ("GET", f"/relay/0?turn={it}") for it in ("on", "off")
            ]


def test_a_busy_device_is_asked_again_until_it_has_the_end_of_a_pulse(tmp_path):
    port, statuses = free_port(), [200, 429, 200, *[503] * 6]
    with server(port, refusals=statuses) as requests, prompter(tmp_path, caller(port)) as show:
        until(lambda: requests, "the safe state")
        show.do("box relay pulse 1s")
        until(lambda: len(requests) > len(statuses), "a request that is taken")
        assert [it[1].split("=")[1] for it in requests] == ["off", "on", "on", *["off"] * 7]
        show.expect("+box", 2)


@pytest.mark.parametrize("name", ["IP:127.0.0.1", "DNS:other.invalid"])
def test_tls_needs_a_certificate_for_the_host(tmp_path, monkeypatch, name):
    port, certificate = free_port(), tmp_path / "both.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout - -out -"
    more = ["-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"]
    certificate.write_bytes(subprocess.check_output(make.split() + more))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with server(port, certificate), prompter(tmp_path, caller(port, 'tls="y"')) as show:
        if name.startswith("IP"):
            show.expect("+box")
            assert show.do("box relay on") == "ok"
        else:
            until(lambda: "certificate not valid for name" in show.said(), "the warning")

"""Where gRPC, WebSockets and JetStream have limits and ways of failing of their own."""

import json
import subprocess
import sys
import urllib.request
from contextlib import contextmanager

import grpc
import pytest

import dramaturg
from dramaturg.v1.client_pb2 import GOODBYE_REASON_RETRY, ConnectResponse, Signal
from dramaturg.v1.story_pb2 import SendRequest
from rig import PATIENCE, ROOT, Broker, Process, Replica, Show, environment, metric, until

SERVICE = "/dramaturg.v1.StoryService"
SHOW = """<show name="Limits"><agent name="A">
  <action signal="HAS"><gfxcommand hold="n">{= %hasService('tide')}</gfxcommand></action>
</agent></show>"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "show.xml").write_text(SHOW)
    return tmp_path / "show.xml"


def channel(show):
    return grpc.insecure_channel(show.address, [("grpc.enable_http_proxy", 0)])


@contextmanager
def provider(folder, address):
    code = f"import dramaturg; dramaturg.provide('tide', str, {address!r})"
    settings = environment(folder) | {"PYTHONPATH": f"{ROOT}/clients/python/src"}
    with subprocess.Popen([sys.executable, "-c", code], env=settings) as process:
        try:
            yield
        finally:
            process.kill()


def wait_for_tide(address):
    with dramaturg.connect("test", address, timeout=PATIENCE) as client:

        def is_offered():
            client.send("A", "HAS")
            return client.receive(PATIENCE).text == "true"

        until(is_offered, "the offer")


def test_a_provider_gives_up_a_show_that_has_fallen_silent(tmp_path, script):
    (tmp_path / "other").mkdir()
    with (
        Show(tmp_path, script) as first,
        Show(tmp_path / "other", script) as second,
        provider(tmp_path, f"{first.address}, {second.address}"),
    ):
        wait_for_tide(first.address)
        with first.frozen():
            wait_for_tide(second.address)


def test_a_provider_takes_tls_and_a_client_without_it_is_told(tmp_path, script, monkeypatch):
    subprocess.run([ROOT / "deploy" / "make-secrets", tmp_path / "secrets"], check=True)
    tls = tmp_path / "secrets" / "tls"
    monkeypatch.setenv("SSL_CERT_FILE", f"{tls}/ca.pem")
    flags = ("--tls-cert", f"{tls}/cert.pem", "--tls-key", f"{tls}/key.pem")
    with Show(tmp_path, script, *flags) as show, provider(tmp_path, f"https://{show.address}"):
        wait_for_tide(f"https://{show.address}")
        with pytest.raises(dramaturg.RefusedError, match="needs TLS"):
            dramaturg.connect("test", show.address, timeout=PATIENCE)


def test_a_provider_whose_token_allows_too_little_is_refused(tmp_path, script):
    with (
        Show(tmp_path, script, "--token", "author", "--viewer-token", "viewer") as show,
        pytest.raises(dramaturg.RefusedError, match="author's token"),
    ):
        dramaturg.provide("tide", str, show.address, token="viewer")


def test_the_scheme_of_a_token_is_in_any_case(tmp_path, script):
    with Show(tmp_path, script, "--token", "t") as show:
        headers = {"authorization": "bearer t"}
        request = urllib.request.Request(f"http://{show.address}/metrics", headers=headers)
        with urllib.request.urlopen(request, timeout=PATIENCE) as response:
            assert response.status == 200


def test_a_refusal_that_quotes_a_long_name_keeps_its_code(tmp_path, script):
    request = SendRequest(signal=Signal(to="魚" * 3000, name="SAY")).SerializeToString()
    with Show(tmp_path, script) as show, channel(show) as way, pytest.raises(grpc.RpcError) as it:
        way.unary_unary(f"{SERVICE}/Send")(request, PATIENCE)
    assert it.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert "no agent or group named 魚" in it.value.details()


def test_a_client_whose_hello_is_held_up_may_try_again(tmp_path, script):
    code = """const socket = new WebSocket(`ws://${process.argv[1]}/v1/connect`);
      socket.onmessage = ({ data }) => console.log(data);"""
    with Show(tmp_path, script) as show, channel(show) as way:
        node = ["node", "--experimental-websocket", "--eval", code, show.address]
        said = subprocess.check_output(node, timeout=PATIENCE)
        assert json.loads(said)["goodbye"]["reason"] == "GOODBYE_REASON_RETRY"
        connect = way.stream_stream(f"{SERVICE}/Connect", None, ConnectResponse.FromString)
        assert [it.goodbye.reason for it in connect(iter([]), PATIENCE)] == [GOODBYE_REASON_RETRY]


def test_checkpoints_go_on_when_jetstream_has_no_room_for_four(tmp_path):
    # A checkpoint has about 300 kB, and their store a quarter of --keep-bytes.
    (tmp_path / "show.xml").write_text(f"""<show name="Large"><agent name="A">
      <var name="t" value="{"x" * 4700}"/><action signal="START"><asl>{"t += t;" * 6}</asl></action>
    </agent></show>""")
    flags = ("--level", "replicated", "--keep-bytes", "4MiB", "--checkpoint-every", "0.2")
    with Broker(tmp_path) as broker, Show(tmp_path, tmp_path, "--bus", broker.url, *flags) as show:
        seen = set()

        def has_stored_eight():
            assert "cannot store" not in show.said()
            seen.update(it.name for it in show.journal.glob("checkpoint-*") if not it.suffix)
            return len(seen) >= 8

        until(has_stored_eight, "eight checkpoints")


def test_a_standby_waits_for_a_jetstream_that_has_been_turned_off(tmp_path, script):
    flags = ("--standby", "--keep-bytes", "64MiB", "--journal")
    with Broker(tmp_path) as broker:
        story = (tmp_path, "story", str(script), "--bus", broker.url, *flags)
        with Replica(*story, str(tmp_path / "first")) as leader:
            until(lambda: metric(leader, "leader"), "a leader")
            with Replica(*story, str(tmp_path / "second")) as standby:
                until(lambda: metric(standby, "standby_ready"), "a standby")
                broker.kill()
                leader.kill()
                plain = ["nats-server", "--addr", "127.0.0.1", "--port", str(broker.port)]
                with Process(tmp_path, broker.port, plain):
                    until(lambda: "has no JetStream" in standby.said(), "it to find out")
                broker.restart()
                until(lambda: metric(standby, "leader"), "the takeover")

"""Traces, as OpenTelemetry's own protocol package reads them; metrics, as Prometheus's does."""

import asyncio
import socket
import subprocess
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import nats
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as otlp_grpc
from prometheus_client.parser import text_string_to_metric_families

import dramaturg
from dramaturg.v1.client_pb2 import Signal
from dramaturg.v1.story_pb2 import SendRequest
from rig import PATIENCE, ROOT, Broker, Replica, Show, binary, environment, free_port, metric, until

RANGE = ROOT / "examples" / "range"
TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


class Receiver:
    def __init__(self):
        self.spans = []

    def Export(self, request, _context=None):  # noqa: N802
        for resource in request.resource_spans:
            named = {it.key: it.value.string_value for it in resource.resource.attributes}
            for scope in resource.scope_spans:
                self.spans += [(named["service.name"], span) for span in scope.spans]
        return otlp.ExportTraceServiceResponse()

    def ancestry(self, name):
        """The first span of that name, and those above it, once they have all come."""
        by_id = {span.span_id: (service, span) for service, span in self.spans}
        line = [it for it in by_id.values() if it[1].name == name][:1]
        while line and line[0][1].parent_span_id in by_id:
            line.insert(0, by_id[line[0][1].parent_span_id])
        return line if line and line[0][1].name.startswith("input") else None


@contextmanager
def collector(protocol, monkeypatch):
    receiver = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == "/v1/traces"
            body = self.rfile.read(int(self.headers["Content-Length"]))
            receiver.Export(otlp.ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    if protocol == "grpc":
        server = grpc.server(ThreadPoolExecutor(2))
        otlp_grpc.add_TraceServiceServicer_to_server(receiver, server)
        port, stop = server.add_insecure_port("127.0.0.1:0"), lambda: server.stop(0)
        server.start()
    else:
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        port, stop = server.server_port, server.shutdown
        threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "50")
    try:
        yield receiver
    finally:
        stop()


def send(show, to, name):
    request = SendRequest(signal=Signal(to=to, name=name)).SerializeToString()
    with grpc.insecure_channel(show.address, [("grpc.enable_http_proxy", 0)]) as channel:
        call = channel.unary_unary("/dramaturg.v1.StoryService/Send")
        call(request, PATIENCE, [("traceparent", f"00-{TRACE}-{PARENT}-01")])


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_one_trace_runs_from_an_input_through_an_ape_to_an_acknowledgement(
    protocol, tmp_path, monkeypatch
):
    with (
        collector(protocol, monkeypatch) as receiver,
        Broker(tmp_path) as broker,
        Replica(tmp_path, "ape", "--bus", broker.url),
        Show(tmp_path, RANGE, "--bus", broker.url) as show,
        dramaturg.connect("screen", show.address, timeout=PATIENCE) as client,
    ):
        until(lambda: metric(show, 'requests_total{outcome="ok",service="los"}'), "the APE")
        send(show, "Trainee", "FIRE")
        next(command for command in client if "impact" in command.words).finish()
        line = until(lambda: receiver.ancestry("signal SHOWN"), "the trace")
        served = until(lambda: receiver.ancestry("serve trajectory"), "the APE's part")

    assert [span.name for _, span in line] == [
        "input FIRE",
        "signal SHOOT",
        "request trajectory",
        "signal STRUCK",
        "command gfx",
        "acknowledgement",
        "signal SHOWN",
    ]
    assert served[:-1] == line[:3]
    assert (line[0][0], served[-1][0]) == ("dramaturg-story", "dramaturg-ape")
    assert {span.trace_id.hex() for _, span in line + served} == {TRACE}
    assert line[0][1].parent_span_id.hex() == PARENT
    ticks = [it.value.int_value for _, span in line for it in span.attributes if it.key == "tick"]
    assert ticks[1] == ticks[0] + 1


def test_ticks_with_no_input_make_no_spans(tmp_path, monkeypatch):
    with collector("http/protobuf", monkeypatch) as receiver:
        with Show(tmp_path, ROOT / "examples" / "starter") as show:
            until(lambda: metric(show, "tick_seconds_count") > 30, "some ticks")
            send(show, "Lamp", "UNHEARD")
            assert show.stop() == 0
        until(lambda: receiver.spans, "the span")
    assert [span.name for _, span in receiver.spans] == ["input UNHEARD"]


def test_a_parent_on_the_bus_is_read_in_any_letter_case(tmp_path, monkeypatch):
    async def send_as_go_does():
        request = SendRequest(signal=Signal(to="A", name="GO")).SerializeToString()
        headers = {"Traceparent": f"00-{TRACE}-{PARENT}-01"}
        async with await nats.connect(broker.url) as bus:
            await bus.request("dramaturg.v1.story.S.send", request, PATIENCE, headers=headers)

    (tmp_path / "show.xml").write_text('<show name="S"><agent name="A"/></show>')
    with (
        collector("http/protobuf", monkeypatch) as receiver,
        Broker(tmp_path) as broker,
        Show(tmp_path, tmp_path, "--bus", broker.url) as show,
    ):
        until(lambda: " is at " in show.said(), "the show")
        asyncio.run(send_as_go_does())
        ((_, span),) = until(lambda: receiver.spans, "the span")
    assert (span.trace_id.hex(), span.parent_span_id.hex()) == (TRACE, PARENT)


@pytest.mark.parametrize(
    ("attributes", "name"),
    [("k8s.service.name=hall", "dramaturg-story"), ("floor=2,service.name=hall", "hall")],
)
def test_only_the_attribute_of_that_name_renames_a_service(attributes, name, tmp_path, monkeypatch):
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", attributes)
    with (
        collector("http/protobuf", monkeypatch) as receiver,
        Show(tmp_path, ROOT / "examples" / "starter") as show,
    ):
        send(show, "Lamp", "UNHEARD")
        assert until(lambda: receiver.spans, "the span")[0][0] == name


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json", "http/protobuf or grpc, not http/json"),
        ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "http", "http/protobuf or grpc, not http"),
        ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "https://127.0.0.1", "must start with http://"),
        ("OTEL_TRACES_EXPORTER", "zipkin", "otlp or none, not zipkin"),
    ],
)
def test_a_setting_that_cannot_be_kept_is_refused(name, value, reason, tmp_path):
    settings = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}", name: value}
    run = subprocess.run(
        [binary(), "run", RANGE, "--listen", "127.0.0.1:0"],
        env=environment(tmp_path) | settings,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert run.returncode == 2
    assert reason in run.stderr


def test_a_collector_that_never_answers_holds_nothing_up(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as hung:
        monkeypatch.setenv(
            "OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{hung.getsockname()[1]}"
        )
        # A show that waited for one export would outlast the test's patience.
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", str(int(10_000 * PATIENCE)))
        monkeypatch.setenv("OTEL_BSP_MAX_QUEUE_SIZE", "16")
        with Show(tmp_path, RANGE) as show:
            answered = 'requests_total{outcome="ok",service="los"}'
            until(lambda: metric(show, answered) > 200, "many more spans than the queue holds")
            assert show.stop() == 0


def test_the_metrics_that_the_manual_lists_are_there(tmp_path):
    with Show(tmp_path, RANGE) as show:
        until(lambda: metric(show, 'requests_total{outcome="ok",service="path"}'), "a path")
        with urllib.request.urlopen(f"http://{show.address}/metrics") as response:
            families = list(text_string_to_metric_families(response.read().decode()))
    rows = (ROOT / "docs" / "telemetry.md").read_text("utf-8").split("|---|---|\n")[1].splitlines()
    cells = [row.split("|")[1].replace("{service,outcome}", "").split(",") for row in rows]
    listed = {name.strip(" `").split("{")[0] for cell in cells for name in cell}
    served = {it.name + ("_total" if it.type == "counter" else "") for it in families}
    assert {f"dramaturg_{name}" for name in listed} - served <= {"dramaturg_retries_total"}

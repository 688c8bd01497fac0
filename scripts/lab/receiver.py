"""Takes spans over OTLP/HTTP, and hands them to the Jaeger beside it in Zipkin's format."""

import json
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import Request, urlopen

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import KeyValue

ZIPKIN = "http://127.0.0.1:9411/api/v2/spans"


def tag(attribute: KeyValue) -> tuple[str, str]:
    return attribute.key, "".join(str(value) for _, value in attribute.value.ListFields())


def translate(request: ExportTraceServiceRequest) -> Iterator[dict[str, object]]:
    for process in request.resource_spans:
        service = dict(map(tag, process.resource.attributes))["service.name"]
        for span in (span for scope in process.scope_spans for span in scope.spans):
            parent = {"parentId": span.parent_span_id.hex()} if span.parent_span_id else {}
            yield parent | {
                "traceId": span.trace_id.hex(),
                "id": span.span_id.hex(),
                "name": span.name,
                "timestamp": span.start_time_unix_nano // 1000,
                "duration": max(1, (span.end_time_unix_nano - span.start_time_unix_nano) // 1000),
                "localEndpoint": {"serviceName": service},
                "tags": dict(map(tag, span.attributes)),
            }


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        if self.path != "/v1/traces":
            return self.send_error(404)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        spans = json.dumps(list(translate(ExportTraceServiceRequest.FromString(body))))
        urlopen(Request(ZIPKIN, spans.encode(), {"Content-Type": "application/json"})).close()
        self.send_response_only(200)
        self.send_header("Content-Length", "0")
        return self.end_headers()


if __name__ == "__main__":
    ThreadingHTTPServer(("", 4318), Receiver).serve_forever()

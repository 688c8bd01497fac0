//! Traces, sent over OTLP as the standard `OTEL_*` variables say.
//!
//! Spans are `tracing`'s. With no endpoint set nothing subscribes to them, and they cost nothing.
//! Finished spans wait in a bounded queue for a thread of their own, so nobody waits for a collector.

use std::collections::HashMap;
use std::time::Duration;

use dramaturg_bus::Headers;
use opentelemetry::Context;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{SpanContext, TraceContextExt, TracerProvider};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::resource::{EnvResourceDetector, ResourceDetector};
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use tokio::runtime::Handle;
use tonic::metadata::MetadataMap;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::SubscriberExt;

/// How long a process that is ending waits for its last spans to be taken.
const LAST_SPANS: Duration = Duration::from_millis(500);

const PARENT: &str = "traceparent";
const STATE: &str = "tracestate";

#[derive(Debug, thiserror::Error)]
#[error("cannot send traces as the OTEL_* variables say: {0}")]
pub struct TelemetryError(String);

/// Traces are sent for as long as this lives.
pub struct Telemetry(Option<SdkTracerProvider>);

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_lowercase()).filter(|it| !it.is_empty())
}

/// The exporter's setting for traces, or else the one for every signal.
fn setting(name: &str) -> Option<String> {
    variable(&format!("OTEL_EXPORTER_OTLP_TRACES_{name}"))
        .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

impl Telemetry {
    /// Once in a process, on a multi-threaded runtime that outlives it.
    pub fn start(service: &str) -> Result<Self, TelemetryError> {
        let endpoint = setting("ENDPOINT");
        let is_wanted = match variable("OTEL_TRACES_EXPORTER").as_deref() {
            _ if variable("OTEL_SDK_DISABLED").is_some_and(|it| it == "true") => false,
            None => endpoint.is_some(),
            Some("otlp") => true,
            Some("none") => false,
            Some(other) => {
                Err(TelemetryError(format!("the exporter is otlp or none, not {other}")))?
            }
        };
        if !is_wanted {
            return Ok(Telemetry(None));
        }
        if endpoint.is_some_and(|endpoint| !endpoint.starts_with("http://")) {
            return Err(TelemetryError("the endpoint must start with http://".into()));
        }
        // The exporter would fall back to its default, and say nothing.
        if let Some(other) = setting("PROTOCOL").filter(|it| it != "grpc" && it != "http/protobuf")
        {
            Err(TelemetryError(format!("the protocol is http/protobuf or grpc, not {other}")))?;
        }
        let exporter = opentelemetry_otlp::SpanExporter::builder().build();
        let exporter = exporter.map_err(|error| TelemetryError(error.to_string()))?;
        let mut resource = Resource::builder();
        let stated = EnvResourceDetector::new().detect().get(&"service.name".into());
        if variable("OTEL_SERVICE_NAME").is_none() && stated.is_none() {
            resource = resource.with_service_name(format!("dramaturg-{service}"));
        }
        let provider = SdkTracerProvider::builder()
            .with_resource(resource.build())
            .with_batch_exporter(OnRuntime(exporter, Handle::current()))
            .build();
        let layer = tracing_opentelemetry::layer()
            .with_tracer(provider.tracer("dramaturg"))
            .with_location(false)
            .with_threads(false)
            .with_target(false)
            .with_tracked_inactivity(false);
        // Libraries make spans too, some of them while they send ours.
        let ours = filter_fn(|site| site.target().starts_with("dramaturg"));
        tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(ours).with(layer),
        )
        .map_err(|error| TelemetryError(error.to_string()))?;
        Ok(Telemetry(Some(provider)))
    }

    pub fn is_on() -> bool {
        tracing::dispatcher::has_been_set()
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(provider) = &self.0 {
            // A collector that is away loses them.
            let _ = provider.shutdown_with_timeout(LAST_SPANS);
        }
    }
}

/// The exporter's sockets need tokio, and the thread that calls it is not one of tokio's.
#[derive(Debug)]
struct OnRuntime(opentelemetry_otlp::SpanExporter, Handle);

impl SpanExporter for OnRuntime {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        let mut export = Box::pin(self.0.export(batch));
        std::future::poll_fn(|context| {
            let _entered = self.1.enter();
            export.as_mut().poll(context)
        })
        .await
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.0.set_resource(resource);
    }
}

/// A place in a trace, in the form that outlives its span and crosses to other processes.
#[derive(Clone, Debug)]
pub struct Trace(SpanContext);

impl Trace {
    /// None unless traces are being sent.
    pub fn of(span: &Span) -> Option<Self> {
        Self::valid(&span.context())
    }

    /// W3C's headers may be in any letter case, which NATS keeps: Go writes `Traceparent`.
    pub fn from_headers(headers: &Headers) -> Option<Self> {
        Self::read(|name| Some(headers.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1))
    }

    pub fn from_metadata(metadata: &MetadataMap) -> Option<Self> {
        Self::read(|name| metadata.get(name)?.to_str().ok())
    }

    fn read<'a>(get: impl Fn(&str) -> Option<&'a str>) -> Option<Self> {
        let found = [(PARENT, get(PARENT)?), (STATE, get(STATE).unwrap_or_default())];
        let found = HashMap::from(found.map(|(name, value)| (name.to_owned(), value.to_owned())));
        Self::valid(&TraceContextPropagator::new().extract_with_context(&Context::new(), &found))
    }

    pub fn from_traceparent(text: &str) -> Option<Self> {
        Self::read(|name| (name == PARENT).then_some(text))
    }

    fn valid(context: &Context) -> Option<Self> {
        Some(context.span().span_context().clone()).filter(SpanContext::is_valid).map(Trace)
    }

    pub fn traceparent(&self) -> String {
        let flags = self.0.trace_flags().to_u8();
        format!("00-{}-{}-{flags:02x}", self.0.trace_id(), self.0.span_id())
    }

    pub fn write(&self, headers: &mut Headers) {
        for (name, value) in [(PARENT, self.traceparent()), (STATE, self.0.trace_state().header())]
        {
            if !value.is_empty() {
                // A state that no header can hold is left behind.
                let _ = headers.insert(name, &value);
            }
        }
    }

    /// Makes a new span a child of `parent`, if there is one.
    pub fn adopt(parent: Option<&Trace>, span: Span) -> Span {
        if let Some(Trace(parent)) = parent {
            // This fails only for a span that nothing records.
            let _ = span.set_parent(Context::new().with_remote_span_context(parent.clone()));
        }
        span
    }
}

/// Marks a span as one whose work failed.
pub fn fail(span: &Span, reason: &str) {
    span.set_status(opentelemetry::trace::Status::error(reason.to_owned()));
}

"""OpenTelemetry spans. They hold names, ids and counts; of an error they hold only its type."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import INVALID_SPAN, Link, Span, SpanKind, StatusCode, Tracer, TracerProvider
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.types import AttributeValue

from adsteward.errors import Problem
from adsteward.wire.v1.envelope_pb2 import Envelope

Attributes = Mapping[str, AttributeValue]

UNTRACED: AbstractContextManager[Span] = nullcontext(INVALID_SPAN)

tracer: Tracer | None = None
"""None unless spans are exported."""

_w3c = TraceContextTextMapPropagator()  # without baggage, which is a stranger's text


@contextmanager
def exporting(service: str) -> Iterator[None]:
    """Over OTLP, if the standard variables name a receiver."""
    named = any(os.environ.get(f"OTEL_EXPORTER_OTLP_{name}") for name in ("ENDPOINT", "TRACES_ENDPOINT"))
    if not named or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        yield
        return
    # Imported here to keep the SDK out of every other start.
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk import trace as sdk
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    name = os.environ.get("OTEL_SERVICE_NAME") or service
    resource = Resource.create({"service.name": name, "service.version": version("adsteward")})
    provider = sdk.TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        with recording(provider):
            yield
    finally:
        provider.shutdown()


@contextmanager
def recording(provider: TracerProvider) -> Iterator[None]:
    """It is not made the global provider, where FastAPI and the MCP SDK would record URLs and errors' messages."""
    global tracer
    tracer = provider.get_tracer("adsteward")
    try:
        yield
    finally:
        tracer = None


def span(
    name: str, attributes: Attributes, kind: SpanKind = SpanKind.INTERNAL, sender: Mapping[str, str] | None = None
) -> AbstractContextManager[Span]:
    """A child of the current span, or of the one that the headers of a `sender` name."""
    if tracer:
        return _span(tracer, name, attributes, kind, None if sender is None else _w3c.extract(sender, Context()))
    # A caller's own trace still travels on, to the run's record and to MCP servers.
    return trace.use_span(trace.get_current_span(_w3c.extract(sender))) if sender else UNTRACED


def resumed(traceparent: str | None, name: str, attributes: Attributes) -> AbstractContextManager[Span]:
    """A span in the trace that a record was made in, with a link to the request that came back to the record."""
    if not tracer:
        return UNTRACED
    stored = _w3c.extract({"traceparent": traceparent or ""}, Context())
    then, now = trace.get_current_span(stored).get_span_context(), trace.get_current_span().get_span_context()
    if not then.is_valid or then.trace_id == now.trace_id:
        return span(name, attributes)
    return _span(tracer, name, attributes, SpanKind.INTERNAL, stored, [Link(now)] if now.is_valid else [])


def consuming(service: str, envelope: Envelope) -> AbstractContextManager[Span]:
    if not (tracer or envelope.trace_context):
        return UNTRACED
    attributes = {
        "messaging.operation.type": "process",
        "messaging.destination.name": envelope.topic,
        "messaging.consumer.group.name": service,
        "messaging.message.id": envelope.id,
        "adsteward.workspace.id": envelope.workspace_id,
    }
    name = f"{service} {envelope.body.type_url.rpartition('.')[2]}"
    return span(name, attributes, SpanKind.CONSUMER, dict(envelope.trace_context))


def headers() -> dict[str, str]:
    """What makes a message part of the current trace. Empty outside one."""
    found: dict[str, str] = {}
    if trace.get_current_span() is not INVALID_SPAN:
        _w3c.inject(found)
    return found


def traceparent() -> str | None:
    """To store with a record, for `resumed`."""
    return headers().get("traceparent")


def mark_failed(failed: Span, error_type: str) -> None:
    failed.set_attribute("error.type", error_type)
    failed.set_status(StatusCode.ERROR)


@contextmanager
def _span(
    tracer: Tracer,
    name: str,
    attributes: Attributes,
    kind: SpanKind,
    parent: Context | None,
    links: Sequence[Link] = (),
) -> Iterator[Span]:
    with tracer.start_as_current_span(
        name, parent, kind, attributes, links, record_exception=False, set_status_on_exception=False
    ) as started:
        try:
            yield started
        except Exception as error:
            mark_failed(started, (isinstance(error, Problem) and error.code) or type(error).__name__.lstrip("_"))
            raise

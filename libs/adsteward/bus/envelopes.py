"""Addressing: a message's topic and key are declared beside it in `proto/`."""

import pkgutil
from functools import cache
from importlib import import_module

from google.protobuf.message import Message

from adsteward.ids import new_id
from adsteward.telemetry import tracing
from adsteward.wire import v1
from adsteward.wire.v1 import envelope_pb2
from adsteward.wire.v1.envelope_pb2 import Envelope, Route


def route_of(message_type: type[Message]) -> Route:
    route: Route = message_type.DESCRIPTOR.GetOptions().Extensions[envelope_pb2.route]  # type: ignore[index]
    if not route.topic:
        raise TypeError(f"{message_type.__name__} declares no route")
    return route


@cache
def bus_topics() -> set[str]:
    files = (import_module(f"{v1.__name__}.{module.name}").DESCRIPTOR for module in pkgutil.iter_modules(v1.__path__))
    messages = (message for file in files for message in file.message_types_by_name.values())
    return {message.GetOptions().Extensions[envelope_pb2.route].topic for message in messages} - {""}


def wrap(message: Message) -> Envelope:
    """Address a message, as part of the current trace."""
    route = route_of(type(message))
    envelope = Envelope(
        id=new_id("msg"),
        workspace_id=getattr(message, "workspace_id"),  # noqa: B009 - a field of every routed message
        trace_context=tracing.headers(),
        topic=route.topic,
        key=getattr(message, route.key),
    )
    envelope.body.Pack(message)
    return envelope

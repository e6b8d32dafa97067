"""The switch for Prometheus metrics."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from adsteward.settings import Settings

if TYPE_CHECKING:
    from adsteward.telemetry.instruments import Instruments, Refusal

active: "Instruments | None" = None
"""None unless this process serves metrics."""


@contextmanager
def collecting(settings: Settings) -> Iterator[None]:
    """If a port is set. Enter it before the runtime opens, which wraps its models only if they are watched."""
    global active
    if settings.metrics_port:
        from adsteward.telemetry.instruments import Instruments  # keeps the client library out of every other start

        active = Instruments(settings)
    try:
        yield
    finally:
        active = None


def count_change(status: str) -> None:
    if active:
        active.changes.labels(status).inc()


def count_refusal(reason: "Refusal") -> None:
    if active:
        active.refusals.labels(reason).inc()

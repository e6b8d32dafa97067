"""What watches a running product: an OTLP receiver, a scraper and promtool."""

import shutil
import subprocess
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import Client, eventually
from tests.support.servers import unavailable

PROVISIONED = Path(__file__).parents[2] / "deploy/observability"


def attributes(span):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}


@dataclass
class Collector:
    endpoint: str = ""
    spans: list = field(default_factory=list)
    received: bytes = b""

    async def receive(self, request):
        body = await request.read()
        self.received += body
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
            self.spans.extend(span for scope in resource.scope_spans for span in scope.spans)
        return web.Response()

    async def find(self, name, having):
        async def probe():
            return next((s for s in self.spans if s.name == name and having.items() <= attributes(s).items()), None)

        return await eventually(probe)

    async def trace_of(self, member, *names):
        """The trace's spans by name, once it has those. Of several with one name it gives the first."""
        found = {}

        async def probe():
            own = (span for span in self.spans if span.trace_id == member.trace_id)
            found.update({span.name: span for span in sorted(own, key=lambda span: -span.start_time_unix_nano)})
            return found.keys() >= set(names)

        try:
            await eventually(probe)
        except TimeoutError:
            raise AssertionError(f"{set(names) - found.keys()} are not among {sorted(found)}") from None
        return found


@asynccontextmanager
async def run_collector():
    collector, app = Collector(), web.Application(client_max_size=2**24)
    app.router.add_post("/v1/traces", collector.receive)
    async with TestServer(app) as server:
        collector.endpoint = str(server.make_url(""))
        yield collector


class Scrape:
    def __init__(self, text):
        self.text = text
        self.samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    @classmethod
    async def of(cls, port):
        reply = await Client("").call("GET", f"http://127.0.0.1:{port}/metrics")
        assert reply.status == 200
        return cls(reply.body.decode())

    def total(self, metric, **labels):
        """None if there is no such series."""
        named = (sample for sample in self.samples if sample.name == f"adsteward_{metric}")
        values = [sample.value for sample in named if labels.items() <= sample.labels.items()]
        return sum(values) if values else None

    def values(self, metric, label):
        return {sample.labels[label] for sample in self.samples if sample.name == f"adsteward_{metric}"}


def promtool(*arguments, stdin=None):
    if not shutil.which("promtool"):
        unavailable("promtool")
    done = subprocess.run(["promtool", *map(str, arguments)], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def evaluate(folder, cases, rule_files=()):
    """Run promtool's unit tests."""
    file = folder / "cases.yml"
    file.write_text(yaml.safe_dump({"rule_files": list(map(str, rule_files)), "tests": cases}))
    promtool("test", "rules", file)


def alert_rules():
    groups = yaml.safe_load((PROVISIONED / "alerts.yml").read_text())["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"]}

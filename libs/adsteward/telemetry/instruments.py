"""What a process counts as it works. A label's values come from the code or the operator, never a user or a model."""

from itertools import product
from typing import Literal, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics

from adsteward.settings import Settings

Refusal = Literal["rate_limit", "overloaded", "unavailable", "planner_busy"]

_QUICK = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_SLOW = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 60, 120, 300)


class Instruments:
    def __init__(self, settings: Settings) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        self.prices, self.currency = settings.model_prices, settings.model_prices_currency
        ProcessCollector(registry=self.registry)

        self.requests = self._counter("http_requests", "HTTP requests.", "method", "route", "status")
        self.response_seconds = self._seconds("http_response", "Until a response begins.", _QUICK, "method", "route")
        self.refusals = self._counter("refusals", "Requests and turns that were turned away.", "reason")

        self.turns = self._counter("turns", "Turns that have ended.", "agent", "outcome")
        self.turns_running = Gauge("adsteward_turns_running", "Turns under way.", registry=self.registry)
        self.turn_seconds = self._seconds("turn", "From a question to the end of its answer.", _SLOW, "agent", "mode")
        self.turn_first_token_seconds = self._seconds(
            "turn_first_token", "From a question to the first token of its model.", _SLOW, "agent"
        )

        self.model_calls = self._counter("model_calls", "Calls to models.", "operation", "model", "outcome")
        self.model_seconds = self._seconds("model_call", "A model's whole reply.", _SLOW, "operation", "model")
        self.model_first_token_seconds = self._seconds("model_first_token", "A model's first token.", _SLOW, "model")
        self.tokens = self._counter("model_tokens", "Tokens of chat models.", "model", "direction")
        self.cost = self._counter("model_cost", "The cost of chat models that have a price.", "model", "currency")

        self.tool_calls = self._counter("tool_calls", "Calls to tools.", "tool", "outcome")
        self.tool_seconds = self._seconds("tool_call", "A tool's call.", _QUICK, "tool")

        self.changes = self._counter("changes", "Approvals that have reached a status.", "status")

        # A series must be seen at zero for `increase` to see its first event.
        for reason in get_args(Refusal):
            self.refusals.labels(reason)
        for agent, outcome in product(("ads", "shop"), ("answered", "error")):
            self.turns.labels(agent, outcome)
        for status in ("executed", "partially_executed", "failed"):
            self.changes.labels(status)

    def expect_model(self, model: str) -> None:
        for outcome in ("ok", "error"):
            self.model_calls.labels("chat", model, outcome)
        self.count_usage(model, 0, 0)

    def count_usage(self, model: str, input_tokens: int, output_tokens: int) -> None:
        input_tokens, output_tokens = max(0, input_tokens), max(0, output_tokens)  # they are a vendor's word
        self.tokens.labels(model, "input").inc(input_tokens)
        self.tokens.labels(model, "output").inc(output_tokens)
        if price := self.prices.get(model):
            self.cost.labels(model, self.currency).inc(float(price.of(input_tokens, output_tokens)))

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"adsteward_{name}", meaning, labels, registry=self.registry)

    def _seconds(self, name: str, meaning: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
        return Histogram(f"adsteward_{name}_seconds", meaning, labels, registry=self.registry, buckets=buckets)

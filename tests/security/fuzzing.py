"""Schemathesis against a world: cases made from the OpenAPI document, and working calls with one value spoilt."""

import random

import hypothesis
import requests
import schemathesis
from schemathesis.core import NOT_SET
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from adsteward.web import API_PREFIX
from tests.security.expectations import ROUTES
from tests.security.spoiling import spoilt_calls

CHECKS = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]


class Fuzzer:
    """It blocks, so run it on a thread."""

    def __init__(self, world, seed):
        self._world, self._seed, self._chance = world, seed, random.Random(seed)
        self._session = requests.Session()
        self._session.trust_env = False
        self._document = self._session.get(f"{world.product.origin}{API_PREFIX}/openapi.json").json()
        found = [result.ok() for result in schemathesis.openapi.from_dict(self._document).get_all_operations()]
        self.operations = sorted(found, key=lambda each: (each.method == "delete", each.method != "get"))
        self.faults, self.statuses = {}, []

    def generate(self, operation, examples):
        @hypothesis.seed(self._seed)
        @hypothesis.settings(
            max_examples=examples,
            derandomize=False,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy())
        def generated(case):
            for name in case.path_parameters or ():
                if self._chance.random() < 0.75:  # or nearly every call would end in a 404
                    case.path_parameters[name] = self._world.ids.get(name, "1")
            self._send(case)

        generated()

    def spoil(self, operation, most):
        """Each working call as it is, and up to `most` of its spoilt forms."""
        name = f"{operation.method.upper()} {operation.path.removeprefix(API_PREFIX)}"
        for call in (call for call in ROUTES if call.what.partition("?")[0] == name):
            working, *spoilt = spoilt_calls(self._world, call, self._document, operation.definition.raw)
            for parts in [*self._chance.sample(spoilt, min(most, len(spoilt))), working]:
                media_type = next(iter(operation.definition.raw.get("requestBody", {}).get("content", ())), None)
                body = parts.get("body", NOT_SET) if media_type else NOT_SET
                self._send(
                    operation.Case(
                        path_parameters=parts["path"], query=parts["query"], body=body, media_type=media_type
                    )
                )

    def close(self):
        self._session.close()

    def _send(self, case):
        world = self._world
        self._session.cookies.clear()
        request = case.as_transport_kwargs(world.product.origin) | {"cookies": world.person.cookies}
        request["headers"].update({"X-Workspace": world.owner.workspace_id, "X-Visitor": world.visitors_token})
        request["headers"]["Connection"] = "close"  # or the server may drop it while the next case is made
        if case.operation.label == f"DELETE {API_PREFIX}/session":
            request["cookies"] = world.members["viewer"].cookies
        # A redirect leads to a shop's own site.
        response = self._session.request(**request, allow_redirects=False, timeout=120)
        self.statuses.append(response.status_code)
        try:
            case.validate_response(response, checks=CHECKS)
            fault = response.status_code >= 500 and response.text
        except FailureGroup as group:
            fault = "; ".join(f"{failure.title}: {failure.message[:300]}" for failure in group.exceptions)
        if fault:
            sent = ascii((case.path_parameters, case.query, case.body))[:600]
            self.faults.setdefault((case.operation.label, fault), f"{case.operation.label} {sent}: {fault}")

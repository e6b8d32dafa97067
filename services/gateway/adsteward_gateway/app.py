"""The HTTP application."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI

from adsteward.runtime import Runtime
from adsteward.web import API_PREFIX
from adsteward_gateway import console, health, problems
from adsteward_gateway.admission import Admission
from adsteward_gateway.auth import authenticate
from adsteward_gateway.middleware import Guard
from adsteward_gateway.observing import Observer

_EVENT = {
    "description": "Each server-sent event. Its data is an AG-UI event, as JSON.",
    "type": "object",
    "properties": {"id": {"type": "string"}, "data": {"type": "string"}},
}


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With what FastAPI can't be told: a model under another media type than its route's, and a stream's events."""
        document = super().openapi()
        schemas = document.setdefault("components", {}).setdefault("schemas", {})
        schemas["ProblemDetails"] = problems.ProblemDetails.model_json_schema(mode="serialization")
        for operation in (each for path in document["paths"].values() for each in path.values()):
            if stream := operation["responses"].get("200", {}).get("content", {}).get("text/event-stream"):
                stream["schema"] = _EVENT
        return document


def describe_api(routers: Iterable[APIRouter]) -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = _Api(
        title="adsteward",
        version=version("adsteward"),
        openapi_url=f"{API_PREFIX}/openapi.json",
        docs_url=None,  # its page loads scripts from other sites
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses=problems.RESPONSES,
    )
    for router in routers:
        app.include_router(router, prefix=API_PREFIX)
    return app


def create_app(
    runtime: Runtime, routers: Iterable[APIRouter], *, with_console: bool, pages: Iterable[APIRouter] = ()
) -> FastAPI:
    """`routers` go under the API's prefix, and `pages` at the root."""
    app = describe_api(routers)
    app.state.runtime = runtime
    app.state.authenticate = authenticate
    app.state.admission = Admission(runtime.db)
    app.add_middleware(Guard, app.state.admission)
    app.add_middleware(Observer)  # added last, so that it sees what the others refuse
    problems.install(app)
    for router in (health.router, *pages):
        app.include_router(router)
    if with_console:
        console.mount(app)
    return app

"""The HTTP application."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import APIRouter, FastAPI

from adsteward.runtime import Runtime
from adsteward.web import API_PREFIX
from adsteward_gateway import console, health, problems
from adsteward_gateway.auth import authenticate
from adsteward_gateway.middleware import Guard
from adsteward_gateway.observing import Observer


def describe_api(routers: Iterable[APIRouter]) -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = FastAPI(
        title="adsteward",
        version=version("adsteward"),
        openapi_url=f"{API_PREFIX}/openapi.json",
        docs_url=None,  # its page loads scripts from other sites
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": problems.ProblemDetails, "description": "Problem details"}},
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
    app.add_middleware(Guard)
    app.add_middleware(Observer)  # added last, so that it sees what the others refuse
    problems.install(app)
    for router in (health.router, *pages):
        app.include_router(router)
    if with_console:
        console.mount(app)
    return app

"""Every error leaves as RFC 9457 problem details."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from sqlalchemy.exc import DataError
from starlette.exceptions import HTTPException

from adsteward.errors import Invalid, Problem, describe_invalid, unexpected
from adsteward.redis_client import REDIS_DOWN, redis_unavailable
from adsteward.schemas import Reply
from adsteward.telemetry import metrics
from adsteward.text import language_of

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, 503: {"Retry-After": "5"}}

_MEDIA_TYPE = "application/problem+json"
_CONTENT = {_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "Refused", "content": _CONTENT},
    503: {"description": "Busy, or something that this needs is down. See Retry-After.", "content": _CONTENT},
}


class ProblemDetails(Reply):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """In English, or in Chinese if Accept-Language asks for it."""
    code: str | None = None


def install(app: FastAPI) -> None:
    for kind in (Problem, RequestValidationError, HTTPException, DataError, *REDIS_DOWN, Exception):
        app.add_exception_handler(kind, respond)


async def respond(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and not isinstance(error.__cause__, Problem):
        status, detail, code, headers = error.status_code, error.detail, None, error.headers
    else:
        problem = _as_problem(error)
        status, code, headers = problem.status, problem.code, _HEADERS.get(problem.status)
        if problem.retry_after:
            headers = {"Retry-After": str(problem.retry_after)}
        detail = problem.text.to(language_of(request.headers.get("accept-language", "")))
    if status == 429:
        metrics.count_refusal("rate_limit")
    elif status == 503:
        metrics.count_refusal("overloaded" if code == "overloaded" else "unavailable")
    body = ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)
    return Response(body.model_dump_json(), status, headers, _MEDIA_TYPE)


def _as_problem(error: Exception) -> Problem:
    # FastAPI wraps whatever is raised while it reads a body.
    if isinstance(problem := error.__cause__ if isinstance(error, HTTPException) else error, Problem):
        return problem
    if isinstance(error, RequestValidationError):
        return describe_invalid(error.errors())
    if isinstance(error, DataError):
        return Invalid("A value holds a character that can't be stored.", "某个值包含无法保存的字符。")
    if isinstance(error, REDIS_DOWN):
        return redis_unavailable()
    return unexpected()

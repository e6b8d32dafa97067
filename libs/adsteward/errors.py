"""Refusals that a user can understand. HTTP turns them into problem details, and the chat into a reply."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from adsteward.text import Text


class Problem(Exception):
    """`code` is a stable name for programs that handle this refusal in their own way.

    `retry_after` is the seconds until the same request can succeed, where that is known.
    """

    status: ClassVar[int]

    def __init__(self, en: str, zh: str, *, code: str | None = None, retry_after: int | None = None) -> None:
        super().__init__(en)
        self.text = Text(en, zh)
        self.code = code
        self.retry_after = retry_after


class Unauthenticated(Problem):
    status = 401


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem):
    status = 422


class RateLimited(Problem):
    status = 429


class Unavailable(Problem):
    """Something that this work needs is down. The same work can succeed later."""

    status = 503


class _Unexpected(Problem):
    status = 500


def unexpected() -> Problem:
    """For a fault whose details belong in the log."""
    return _Unexpected("Something went wrong. The server's log has the details.", "出了点问题，详情见服务器日志。")


def describe_invalid(errors: Sequence[Mapping[str, Any]]) -> Invalid:
    """Pydantic's first few complaints, without the values, which may be secrets."""
    places = (".".join(str(part) for part in error["loc"] if part != "body") for error in errors)
    complaints = "; ".join(
        f"{place}: {error['msg']}".removeprefix(": ").replace("Value error, ", "")[:300]
        for place, error in zip(places, errors[:5], strict=False)
    )
    printable = complaints.encode(errors="replace").decode()
    return Invalid(f"Invalid input. {printable}", f"输入无效。{printable}")


def for_a_visitor(problem: Problem) -> Problem:
    """A visitor hears what they can mend, and nothing of the server's stores, models or limits on spending."""
    if problem.code == "cancelled":
        return Conflict("Stopped.", "已停止。", code=problem.code)
    if problem.status >= 500 or problem.code in ("token_cap", "time_cap"):
        return Unavailable("Sorry, that did not work. Please try again.", "抱歉，刚才没有成功，请再试一次。")
    return problem

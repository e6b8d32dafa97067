"""What the doctor reports."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["ok", "warning", "failure"]
EXIT_CODES: dict[Level, int] = {"ok": 0, "warning": 1, "failure": 2}


@dataclass(frozen=True)
class Finding:
    """It names a setting and never quotes one, nor a driver's error, since either may hold a password."""

    check: str
    level: Level
    detail: str
    remedy: str | None = None


def ok(check: str, detail: str) -> Finding:
    return Finding(check, "ok", detail)


def warning(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check, "warning", detail, remedy)


def failure(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check, "failure", detail, remedy)

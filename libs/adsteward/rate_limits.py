"""Fixed-window rate limits, shared by all replicas."""

from dataclasses import dataclass

from adsteward.errors import RateLimited
from adsteward.ids import digest
from adsteward.runtime import Runtime


@dataclass(frozen=True)
class RateLimit:
    name: str
    per_minute: int
    per_day: int | None = None
    """In a UTC day. For what strangers can have stored."""

    async def spend(self, runtime: Runtime, *who: str) -> None:
        if runtime.settings.rate_limits == "off":
            return
        if await _count(runtime, f"rate:{self.name}:{digest(*who)}", 60) > self.per_minute:
            raise RateLimited(
                f"Too many requests: the limit is {self.per_minute:,} a minute. Wait a minute and try again.",
                f"请求过于频繁：每分钟最多 {self.per_minute:,} 次，请稍后再试。",
                retry_after=_left_of(runtime, 60),
            )
        if self.per_day and await _count(runtime, f"daily_rate:{self.name}:{digest(*who)}", 86_400) > self.per_day:
            raise RateLimited(
                f"Too many requests: the limit is {self.per_day:,} a day. Try again tomorrow.",
                f"请求过于频繁：每天最多 {self.per_day:,} 次，请明天再试。",
                code="daily_limit",
                retry_after=_left_of(runtime, 86_400),
            )


def _left_of(runtime: Runtime, seconds: int) -> int:
    return seconds - int(runtime.now().timestamp()) % seconds


async def _count(runtime: Runtime, name: str, seconds: int) -> int:
    key = f"{name}:{int(runtime.now().timestamp()) // seconds}"
    used, _ = await runtime.redis.shared.run(("INCR", key), ("EXPIRE", key, seconds))
    return int(used)

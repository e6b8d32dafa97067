"""Bounds on the work that one process has under way. Past one, new work is refused at once instead of queueing."""

from dataclasses import dataclass

from adsteward.errors import Unavailable
from adsteward.text import Text


@dataclass(slots=True)
class Places:
    """`with places:` holds one, or raises `Unavailable`. For the event loop's thread only."""

    what: Text
    most: int
    taken: int = 0

    def take(self) -> None:
        if self.taken >= self.most:
            raise overloaded(self.what)
        self.taken += 1

    def give_back(self, *_: object) -> None:
        self.taken -= 1

    __enter__, __exit__ = take, give_back


def overloaded(what: Text) -> Unavailable:
    return Unavailable(
        f"The server is busy with too many {what.en}. Try again in a few seconds.",
        f"服务器繁忙：{what.zh}过多，请几秒后再试。",
        code="overloaded",
    )

"""Who may destroy a user's chats and memories: that user, but not through a token with the viewer role."""

from typing import Annotated

from fastapi import Depends, Request

from adsteward.identity import Caller


async def _eraser(request: Request) -> Caller:
    caller: Caller = await request.app.state.authenticate_eraser(request)
    return caller


Eraser = Annotated[Caller, Depends(_eraser)]

"""One request's claim on the gateway: the places that it holds, and the size of its body."""

import asyncio

from starlette.requests import Request
from starlette.types import Message, Receive

from adsteward.capacity import Places
from adsteward.errors import Problem, TooLarge
from adsteward_gateway.admission import Admission, is_public
from adsteward_gateway.auth import principal_of

MIB = 2**20
MAX_BODY_BYTES = 16 * MIB
MAX_UPLOAD_BYTES = 256 * MIB
MAX_ANONYMOUS_BYTES = 1 * MIB
MAX_VISITORS_UPLOAD_BYTES = 10 * MIB
STALL_SECONDS = 60


class _Stalled(Problem):
    status = 408


class Intake:
    def __init__(self, admission: Admission, request: Request, receive: Receive) -> None:
        self._admission, self._request, self._receive = admission, request, receive
        self._is_public = is_public(request.scope["path"])
        self._is_form = request.headers.get("content-type", "").startswith("multipart/")
        if self._is_public:
            self._limit = MAX_VISITORS_UPLOAD_BYTES if self._is_form else MAX_ANONYMOUS_BYTES
        else:
            self._limit = MAX_UPLOAD_BYTES if self._is_form else MAX_BODY_BYTES
        self._received, self._has_body = 0, False
        self._place: Places | None = None
        self._upload: Places | None = None

    def admit(self) -> None:
        """Raises a `Problem` if the request is too large, or there is no room for it."""
        if int(self._request.headers.get("content-length", 0)) > self._limit:
            raise self._too_large()
        if places := self._admission.places_for(self._request.scope["path"]):
            places.take()
            self._place = places

    def leave(self) -> None:
        for places in (self._place, self._upload):
            if places:
                places.give_back()

    async def receive(self) -> Message:
        if self._has_body:
            return await self._receive()
        # No place is held while the client sends, or strangers could take them all by sending slowly.
        if places := self._place:
            places.give_back()
            self._place = None
        message = await (self._receive_upload() if self._upload else self._receive())
        self._received += len(message.get("body", b""))
        self._has_body = not message.get("more_body", False)
        if self._received > self._limit:
            raise self._too_large()
        if not self._upload and (self._received > MAX_ANONYMOUS_BYTES or (self._is_form and self._has_body)):
            await self._admit_upload()
        if places:
            places.take()
            self._place = places
        return message

    async def _admit_upload(self) -> None:
        if self._received > MAX_ANONYMOUS_BYTES and not self._is_public:
            await principal_of(self._request)  # routes check credentials only once the whole body is in
        uploads = self._admission.visitors_uploads if self._is_public else self._admission.uploads
        uploads.take()
        self._upload = uploads

    async def _receive_upload(self) -> Message:
        try:
            return await asyncio.wait_for(self._receive(), STALL_SECONDS)
        except TimeoutError:
            raise _Stalled("The upload stopped arriving. Send it again.", "上传已中断，请重新上传。") from None

    def _too_large(self) -> TooLarge:
        limit = self._limit // MIB
        return TooLarge(f"The request is over the limit of {limit} MiB.", f"请求超过了 {limit} MiB 的上限。")

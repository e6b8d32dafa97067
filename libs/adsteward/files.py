"""Whole files by key, in a folder or in S3-compatible storage."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from adsteward.errors import Conflict, NotFound, Unavailable
from adsteward.settings import Settings
from adsteward.text import Text

if TYPE_CHECKING:
    from obstore.store import S3Config

log = logging.getLogger(__name__)

FOLDER = "file://"


class Files:
    """A key is a path such as `photos/<workspace id>/<id>`. Every call raises `Unavailable` while the store is down."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.url = settings.files_url or f"{FOLDER}{settings.home / 'files'}"

    def is_full(self, used_bytes: int) -> bool:
        """Whether a workspace has used its allowance for one kind of file."""
        return used_bytes >= self._settings.storage_gib * 2**30

    def check_room(self, used_bytes: int, kind: Text, remedy: Text) -> None:
        if self.is_full(used_bytes):
            limit = f"{self._settings.storage_gib:g} GiB"
            raise Conflict(
                f"This workspace's {kind.en} have reached their limit of {limit}. {remedy.en} "
                "The operator can raise ADSTEWARD_STORAGE_GIB.",
                f"本工作区的{kind.zh}已达到 {limit} 的上限。{remedy.zh}管理员可以调高 ADSTEWARD_STORAGE_GIB。",
                code="storage_full",
            )

    async def put(self, key: str, content: bytes) -> None:
        """Readers see the old file or the new one, never a part."""
        with _reaching():
            await self._store.put_async(key, content, use_multipart=False)

    async def get(self, key: str) -> bytes:
        with _reaching():
            try:
                found = await self._store.get_async(key)
            except FileNotFoundError:
                raise NotFound("That file is no longer in the file store.", "文件存储中已没有这个文件。") from None
            return bytes(await found.bytes_async())

    async def delete(self, *keys: str) -> None:
        """A key that has no file is no error."""
        for key in keys:
            with _reaching(), suppress(FileNotFoundError):
                await self._store.delete_async(key)

    async def everything(self) -> AsyncIterator[tuple[str, datetime]]:
        """Each key, and when its file was written."""
        with _reaching():
            async for some in self._store.list():
                for found in some:
                    yield found["path"], found["last_modified"]

    async def ping(self) -> None:
        """Lists, since asking for a file can't tell a missing file from a missing bucket."""
        with _reaching():
            await self._store.list_with_delimiter_async()

    @cached_property
    def _store(self) -> LocalStore | S3Store:
        settings = self._settings
        if self.url.startswith(FOLDER):
            return LocalStore(Path(self.url.removeprefix(FOLDER)), mkdir=True)
        config: S3Config = {}  # what is left out comes from the usual AWS_ variables
        if settings.files_endpoint:
            config["endpoint"] = settings.files_endpoint
        if settings.files_region:
            config["region"] = settings.files_region
        if settings.files_access_key and settings.files_secret_key:
            config["access_key_id"] = settings.files_access_key
            config["secret_access_key"] = settings.files_secret_key.get_secret_value()
        return S3Store.from_url(
            self.url,
            config=config,
            client_options={"allow_http": True, "connect_timeout": timedelta(seconds=3)},
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
        )


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        log.warning("The file store failed: %s", str(error).partition("\n")[0])
        raise Unavailable("The file store is not available.", "文件存储暂时不可用。") from None

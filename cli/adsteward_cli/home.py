"""The folder of an embedded installation, and how commands find the `up` that runs on it."""

import fcntl
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import click


@dataclass(frozen=True)
class Address:
    url: str
    token: str


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._lock = self.path / "up.lock"
        self._address = self.path / "up.json"
        self._key = self.path / "secret.key"

    def create(self) -> None:
        os.umask(0o077)  # everything that this process and its children write is private
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise click.ClickException(f"Can't make {self.path}: {error.strerror}. Set ADSTEWARD_HOME.") from None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Be the only `up` here. The system frees the lock however this process ends."""
        with self._lock.open("w") as lock:
            # A client that is looking for `up` holds the lock for an instant.
            if not any(_try_lock(lock.fileno(), fcntl.LOCK_EX, pause=0.05) for _ in range(4)):
                where = f" at {address.url}" if (address := self.running()) else ""
                raise click.ClickException(
                    f"adsteward is already running{where} on {self.path}. Stop it, or set another ADSTEWARD_HOME."
                )
            self._address.unlink(missing_ok=True)
            try:
                yield
            finally:
                self._address.unlink(missing_ok=True)

    def announce(self, address: Address) -> None:
        write_whole(self._address, json.dumps(asdict(address)))

    def running(self) -> Address | None:
        """The address of a live `up`. One left by a crash is ignored, since another program may have its port."""
        with suppress(FileNotFoundError), self._lock.open() as lock:
            if not _try_lock(lock.fileno(), fcntl.LOCK_SH):
                return Address(**json.loads(self._address.read_text()))
        return None

    def secret_key(self) -> str:
        if not self._key.exists():
            self.store_key(secrets.token_urlsafe(32))
        return self._key.read_text().strip()

    def stored_key(self) -> str | None:
        return self.secret_key() if self._key.exists() else None

    def store_key(self, key: str) -> None:
        write_whole(self._key, key)


def _try_lock(descriptor: int, mode: int, pause: float = 0) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        time.sleep(pause)
        return False
    return True


def write_whole(path: Path, text: str, mode: int | None = None) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        draft.chmod(mode)
    draft.replace(path)

"""The backup file: a gzipped tar of small parts, between a manifest and a checksum of them all."""

import gzip
import hashlib
import io
import os
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import click
from pydantic import AwareDatetime, BaseModel, ValidationError

FORMAT = 1
LARGEST_PART = 512 * 2**20
MANIFEST, CHECKSUM, KEY = "manifest.json", "checksum.txt", "secret.key"
RECORDS, PERFORMANCE, FILES, CUSTOM = "records", "performance", "files", "custom"


class Versioned(BaseModel):
    """What every format's manifest has."""

    format: int
    version: str
    """Of the adsteward that wrote it."""


class Manifest(Versioned):
    created_at: AwareDatetime
    revision: str
    """The records' last migration."""
    steps: dict[str, int]
    """How many steps each schema of performance data had taken."""
    key_check: str | None
    """Tells the secret key from another, without revealing it."""


@dataclass(frozen=True)
class Part:
    name: str
    content: bytes
    executable: bool = False

    @property
    def section(self) -> str:
        return self.name.partition("/")[0]

    @property
    def path(self) -> str:
        """Within its section."""
        return self.name.partition("/")[2]

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]


class _Checksum:
    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, part: Part) -> None:
        self._hash.update(os.fsencode(f"{part.name}\0{len(part.content)}\0{part.executable:d}\0"))
        self._hash.update(part.content)

    def text(self) -> bytes:
        return self._hash.hexdigest().encode()


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar, self._checksum = tar, _Checksum()

    def add(self, name: str, content: bytes, executable: bool = False) -> None:
        if len(content) > LARGEST_PART or not _is_plain(name):
            raise click.ClickException(f"{name!r} is over 512 MiB or has an odd name, and can't go into a backup.")
        member = tarfile.TarInfo(name)
        member.size, member.mode = len(content), 0o700 if executable else 0o600
        self._tar.addfile(member, io.BytesIO(content))
        _forget_members(self._tar)
        self._checksum.add(Part(name, content, executable))

    def seal(self) -> None:
        self.add(CHECKSUM, self._checksum.text())


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """`path` appears only once it is whole and on disk, and only its owner can read it."""
    descriptor, name = tempfile.mkstemp(".partial", f".{path.name[:100]}.", path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", 1, file) as packed, tarfile.open(fileobj=packed, mode="w") as tar:
                yield (writer := Writer(tar))
                writer.seal()
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    finally:
        draft.unlink(missing_ok=True)


class Archive:
    """It can be read many times, and each reading checks all of it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        try:
            first = next(self._members(), None)
        except click.ClickException:
            first = None
        try:
            if first is None or first.name != MANIFEST:
                raise click.ClickException("This is not a file that `adsteward backup` wrote, or it is damaged.")
            if (written := Versioned.model_validate_json(first.content)).format > FORMAT:
                raise too_new(written)
            self.manifest = Manifest.model_validate_json(first.content)
        except ValidationError:
            raise damaged("its manifest can't be read") from None

    def parts(self) -> Iterator[Part]:
        """What it gave is sound only once it has ended."""
        checksum, sealed = _Checksum(), False
        for part in self._members():
            if sealed or (part.name == CHECKSUM and part.content != checksum.text()):
                raise damaged("its checksum does not match")
            sealed = part.name == CHECKSUM
            checksum.add(part)
            yield part
        if not sealed:
            raise damaged("its end is missing")

    def _members(self) -> Iterator[Part]:
        self._file.seek(0)
        try:
            with gzip.GzipFile(fileobj=self._file, mode="rb") as packed, tarfile.open(fileobj=packed, mode="r:") as tar:
                while member := tar.next():
                    _forget_members(tar)
                    fits = member.isfile() and 0 <= member.size <= LARGEST_PART and _is_plain(member.name)
                    if not (fits and (content := tar.extractfile(member))):
                        raise damaged(f"it holds {member.name[:100]!r}, which no backup does")
                    yield Part(member.name, content.read(), bool(member.mode & 0o100))
                while packed.read(2**20):  # gzip checks its own sum at the very end
                    pass
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError):
            raise damaged("it is cut short or altered") from None


def damaged(why: str) -> click.ClickException:
    return click.ClickException(f"The backup is damaged: {why}. Use another copy.")


def too_new(manifest: Versioned) -> click.ClickException:
    return click.ClickException(f"A newer adsteward ({manifest.version!r}) wrote this backup. Upgrade, then restore.")


def _is_plain(name: str) -> bool:
    """Whether it stays inside the folder that it is put in."""
    return "\0" not in name and not {"", ".", ".."} & set(name.split("/"))


def _forget_members(tar: tarfile.TarFile) -> None:
    """It would keep a header for every file."""
    tar.members.clear()  # type: ignore[attr-defined]

"""The first container of docker-compose.yml. It makes each secret once, and writes it where its users read it."""

import os
import secrets
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from adsteward_cli.home import write_whole

BUCKET = "s3://adsteward"


def write_secrets(root: Path, files: Path, given: Mapping[str, str]) -> None:
    """A secret in `given` wins over a stored one. Each folder in `root` is a volume, with readers of its own."""
    services = root / "services"
    _secret(services / "ADSTEWARD_SECRET_KEY", given.get("ADSTEWARD_SECRET_KEY"))
    _secret(root / "grafana" / "password")
    password = _secret(root / "stores" / "password", given.get("STORE_PASSWORD"))
    in_url = quote(password, safe="")
    # Decided once: an installation that has pictures in the folder goes on using it.
    in_folder = any(path.is_file() for path in files.rglob("*"))
    default_files = _kept(services / "default-files-url", f"file://{files}" if in_folder else BUCKET)
    # The key of our own storage must not be sent to a store that the operator has named.
    own_storage = not given.get("ADSTEWARD_FILES_URL") and default_files == BUCKET
    settings = {
        "DATABASE_URL": f"postgresql://adsteward:{in_url}@postgres/adsteward",
        "CLICKHOUSE_URL": f"http://adsteward:{in_url}@clickhouse:8123/adsteward",
        "REDIS_URL": f"redis://:{in_url}@redis:6379",
        "QDRANT_API_KEY": password,
        "FILES_URL": default_files,
        "FILES_ENDPOINT": "http://storage:8333" if own_storage else None,
        "FILES_ACCESS_KEY": "adsteward" if own_storage else None,
        "FILES_SECRET_KEY": password if own_storage else None,
    }
    for name, value in settings.items():
        if value:
            _write(services / f"ADSTEWARD_{name}", value)
        else:
            (services / f"ADSTEWARD_{name}").unlink(missing_ok=True)


def _secret(path: Path, given: str | None = None) -> str:
    stored = _kept(path, given or secrets.token_hex(32))
    if given and given != stored:
        # It may be the only copy of what the data was locked with.
        replaced = path.with_name(f"{path.name}.replaced")
        _write(replaced, f"{_kept(replaced, '')}{stored}\n")
        _write(path, given)
        print(f"The given secret replaces {path}. The earlier one is in {replaced}.")
    return given or stored


def _kept(path: Path, first: str) -> str:
    if not path.exists():
        _write(path, first)
    return path.read_text()


def _write(path: Path, value: str) -> None:
    """Any user may read it, since each image has its own: the volume is what limits access."""
    write_whole(path, value, 0o644)


if __name__ == "__main__":
    write_secrets(Path(sys.argv[1]), Path(sys.argv[2]), os.environ)

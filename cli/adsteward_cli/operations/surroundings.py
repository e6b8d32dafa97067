"""What the doctor checks around the stores: settings, disk, permissions, models and the public address."""

import difflib
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import aiohttp
import click
from yarl import URL

from adsteward.agent.plugins import installed_plugins
from adsteward.data import data_dir
from adsteward.search.embedder import DEFAULT_MODEL
from adsteward.settings import Endpoint, EndpointRole, Settings
from adsteward.skills import load_skills
from adsteward_cli.configuration import require_servers
from adsteward_cli.operations import stores
from adsteward_cli.operations.findings import Finding, failure, ok, warning
from adsteward_shop import verticals
from adsteward_tool_executor.mcp_config import read_config

LITTLE_DISK, NO_DISK = 2 * 2**30, 200 * 2**20
PATIENCE = aiohttp.ClientTimeout(total=10)

_PREFIX = "ADSTEWARD_"
_CLIENTS_OWN = ("URL", "TOKEN")


def check_settings(settings: Settings) -> list[Finding]:
    found, known = [], [*(name.upper() for name in Settings.model_fields), *_CLIENTS_OWN]
    for name in sorted(each.upper().removeprefix(_PREFIX) for each in os.environ if each.upper().startswith(_PREFIX)):
        # Only near misses, since Kubernetes adds many variables that begin with a service's name.
        if name not in known and (meant := difflib.get_close_matches(name, known, 1, 0.85)):
            found.append(warning("settings", f"{_PREFIX}{name} is no setting.", f"Did you mean {_PREFIX}{meant[0]}?"))
    if settings.kafka_url:
        try:
            require_servers(settings)
        except click.ClickException as missing:
            found.append(warning("settings", "Kafka is set, but `adsteward serve` needs more.", missing.message))
    if settings.rate_limits == "off":
        found.append(warning("settings", "Nothing limits password guesses or turns.", "Unset ADSTEWARD_RATE_LIMITS."))
    custom = settings.customizations
    loaders: dict[str, Callable[[], object]] = {
        str(custom / "mcp.json"): lambda: read_config(custom / "mcp.json"),
        str(custom / "skills"): lambda: load_skills(data_dir("skills"), custom / "skills"),
        str(custom / "verticals"): lambda: verticals.load(settings),
        "ADSTEWARD_PLUGINS": lambda: list(installed_plugins(settings.plugins)),
    }
    for what, load in loaders.items():
        try:
            load()
        except Exception as error:
            detail = f"{what} can't be loaded ({type(error).__name__})."
            found.append(failure("settings", detail, "Mend or remove it. A start stops at it, and gives the details."))
    return found or [ok("settings", "They and the customisations are valid.")]


def check_disk(settings: Settings) -> Iterator[Finding]:
    disks: dict[int, Path] = {}
    for place in stores.local_places(settings):
        existing = next(path for path in (place, *place.parents) if os.path.exists(path))  # noqa: PTH110 - never raises
        disks.setdefault(existing.stat().st_dev, existing.parent if existing.is_file() else existing)
    for place in disks.values():
        free = shutil.disk_usage(place).free
        detail = f"{free / 2**30:,.1f} GiB are free at {place}."
        level = failure if free < NO_DISK else warning
        yield ok("disk", detail) if free >= LITTLE_DISK else level("disk", detail, "Free some, or enlarge the disk.")


def check_permissions(settings: Settings) -> list[Finding]:
    found, key = [], settings.home / "secret.key"
    places = [path for path in stores.local_places(settings) if os.path.exists(path)]  # noqa: PTH110
    for path in [*places, *([key] if os.path.exists(key) else [])]:  # noqa: PTH110
        if not os.access(path, os.R_OK if path == key else os.R_OK | os.W_OK):
            found.append(failure("permissions", f"This user can't use {path}.", "Run as its owner, or chown it."))
        elif _is_exposed(path):
            level = failure if path in (key, stores.sqlite_file(settings)) else warning
            found.append(level("permissions", f"Other users can read {path}.", f"Run `chmod go-rwx {path}`."))
    return found or [ok("permissions", "Local data is private." if places else "No data is kept on this machine.")]


async def check_model(role: EndpointRole, endpoint: Endpoint) -> Finding:
    """It asks for the list of models, which costs nothing."""
    check, prefix = f"{role} model", f"{_PREFIX}{'LLM' if role == 'chat' else role.upper()}"
    if (answer := await _get(f"{endpoint.base_url}/models", endpoint.headers)) is None:
        return failure(check, "Its server does not answer.", f"Check {prefix}_BASE_URL, and the way there.")
    status, body = answer
    if status in (401, 403):
        return failure(check, f"Its server refuses the key (HTTP {status}).", f"Check {prefix}_API_KEY.")
    if status != 200 or not isinstance(body, dict) or not isinstance(listed := body.get("data"), list):
        remedy = f"Some servers have no list. Check that {prefix}_BASE_URL is whole (most end in /v1), and try it."
        return warning(check, f"Its server answers, but lists no models (HTTP {status}).", remedy)
    if not any(isinstance(each, dict) and each.get("id") == endpoint.model for each in listed):
        return warning(check, f"Its server does not list {endpoint.model}.", f"Check {prefix}_MODEL.")
    return ok(check, f"Its server lists {endpoint.model}.")


def check_local_embeddings(settings: Settings) -> Finding:
    from huggingface_hub import try_to_load_from_cache

    if (name := settings.embedding_model or DEFAULT_MODEL) == "off":
        return ok("embedding model", "It is off, so search goes by words alone.")
    if Path(name, "tokenizer.json").expanduser().exists():
        return ok("embedding model", f"It is in {name}.")
    if Path(name).expanduser().is_absolute():
        return failure("embedding model", f"{name} holds no model.", "Check ADSTEWARD_EMBEDDING_MODEL.")
    is_here = isinstance(try_to_load_from_cache(name, "tokenizer.json"), str)
    return ok("embedding model", f"{name} is {'on this machine' if is_here else 'downloaded when first needed'}.")


async def check_address(setting: str, url: str, stopped: bool) -> list[Finding]:
    check, found = setting.removeprefix(_PREFIX).replace("_URL", "").lower() + " URL", []
    is_loopback = _is_loopback(URL(url).host or "")
    if URL(url).scheme == "http" and not is_loopback:
        found.append(
            warning(check, "It is not HTTPS, so passwords and tokens travel openly.", "Put a TLS proxy first.")
        )
    if stopped:
        return found or [ok(check, "Not tried, since adsteward is stopped.")]
    answer = await _get(f"{url}/readyz", {})
    if answer is None and is_loopback and os.environ.get("container"):  # noqa: SIM112 - systemd's and Podman's name
        return [ok(check, "It is on the host's loopback, which a container can't try.")]
    if answer is None or answer[0] != 200 or not isinstance(answer[1], dict):
        how = f"gives HTTP {answer[0]}, and not adsteward's answer" if answer else "can't be reached from here"
        remedy = f"Check {setting}, the proxy and its certificate. If only outsiders can reach it, try it from there."
        found.append(warning(check, f"Its /readyz {how}.", remedy))
    return found or [ok(check, "adsteward answers there.")]


async def _get(url: str, headers: dict[str, str]) -> tuple[int, Any] | None:
    try:
        async with (
            aiohttp.ClientSession(timeout=PATIENCE, trust_env=True) as session,
            session.get(url, headers=headers, allow_redirects=False) as reply,
        ):
            try:
                return reply.status, await reply.json(content_type=None)
            except ValueError:
                return reply.status, None
    except (aiohttp.ClientError, TimeoutError, ValueError):
        return None


def _is_exposed(path: Path) -> bool:
    """A private folder above it is enough."""
    return bool(path.stat().st_mode & stat.S_IROTH) and all(up.stat().st_mode & stat.S_IXOTH for up in path.parents)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

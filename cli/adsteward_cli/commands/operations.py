"""Checking, backing up and restoring an installation. These commands work on the stores that the settings name."""

import json
import signal
import threading
from collections import Counter
from collections.abc import Coroutine
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO, TypeVar

import click

from adsteward_cli.client import printable, show
from adsteward_cli.loading import loading
from adsteward_cli.operations.findings import EXIT_CODES, Finding

T = TypeVar("T")

_SECTIONS = {"records": "Records", "performance": "Performance rows", "files": "Files", "custom": "Customisations"}
_COLOURS = {"ok": "green", "warning": "yellow", "failure": "red"}


@click.command()
@click.option("--json", "as_json", is_flag=True)
def doctor(as_json: bool) -> None:
    """Check the settings, stores, models and records, and say what to mend.

    It changes nothing. The exit code is 0 if all is well, 1 for warnings and 2 for failures.
    """
    with loading():
        import asyncio
        import logging
        import warnings

        from adsteward_cli.operations.doctor import examine

    async def gather() -> list[Finding]:
        findings = []
        async for finding in examine():
            findings.append(finding)
            if not as_json:
                level = click.style(f"{finding.level:8}", _COLOURS[finding.level])
                remedy = f"\n{'':26}{finding.remedy}" if finding.remedy else ""
                click.echo(level + printable(f"{finding.check:18}{finding.detail}{remedy}"))
        return findings

    logging.disable()  # drivers quote their URLs
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    with warnings.catch_warnings(action="ignore"):
        findings = asyncio.run(gather())
    worst = max((finding.level for finding in findings), key=EXIT_CODES.__getitem__)
    levels = Counter(finding.level for finding in findings)
    if as_json:
        show(json.dumps({"result": worst, "findings": list(map(asdict, findings))}))
    else:
        show("\nAll is well." if worst == "ok" else f"\nFailures: {levels['failure']}. Warnings: {levels['warning']}.")
    raise SystemExit(EXIT_CODES[worst])


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--with-key", is_flag=True, help="Include the secret key. Whoever has FILE then has your ad accounts.")
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
def backup(file: Path, with_key: bool, overwrite: bool) -> None:
    """Write all data to FILE, whether or not adsteward is running."""
    if str(file) == "-" or (file.exists() and not file.is_file()):
        raise click.ClickException("A backup goes to an ordinary file, so that it appears whole or not at all.")
    if file.exists() and not overwrite:
        raise click.ClickException(f"{file} exists. Choose another name, or add --overwrite.")
    with loading():
        from adsteward_cli.configuration import load_settings
        from adsteward_cli.operations.backup import back_up

    settings = load_settings()
    counts = _run(back_up(settings, file, with_key))
    show(f"Wrote {file} ({file.stat().st_size / 2**20:,.2f} MiB). {_contents(counts)}")
    key = "ADSTEWARD_SECRET_KEY" if settings.secret_key else settings.home / "secret.key"
    without = f"The secret key is not in it, and a restore needs it. Keep a copy of {key} somewhere else."
    show("It holds the secret key, so guard it as you would the ad accounts' passwords." if with_key else without)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--key-file", type=click.File(encoding="utf-8-sig", errors="replace"), help="The backed-up secret.key.")
@click.option("--lost-key", is_flag=True, help="Go on without the key. Stored secrets and leads stay unreadable.")
@click.option("--keep-tokens", is_flag=True, help="Keep API tokens and ingest keys, even any revoked since.")
@click.option("--check", is_flag=True, help="Only check that FILE is whole, and that this version can restore it.")
def restore(file: Path, key_file: TextIO | None, lost_key: bool, keep_tokens: bool, check: bool) -> None:
    """Put the backup FILE into a new home, or into empty servers.

    Open approvals, mandates and stop-losses end, since they may have been executed or revoked after the backup.
    """
    if not file.is_file():
        raise click.ClickException("A backup is read more than once, so it must be an ordinary file.")
    with loading():
        from adsteward_cli.configuration import load_settings
        from adsteward_cli.operations import restore as restoring
        from adsteward_cli.operations.archive import Archive

    with file.open("rb") as opened:
        archive = Archive(opened)
        made = f"the backup of {archive.manifest.created_at:%Y-%m-%d %H:%M} UTC"
        if check:
            restoring.verify(archive, counts := Counter[str]())
            show(f"This is {made}, and it is whole. {_contents(counts)}")
            return
        key = key_file.read(10_000).strip() if key_file else None
        done = _run(restoring.restore(load_settings(), archive, key, lost_key=lost_key, keep_tokens=keep_tokens))
    show(f"Restored {made}. {_contents(done.counts)}")
    if done.settled:
        show("These may have been executed, used or revoked since then:")
    for what, count in done.settled.items():
        show(f"  {what}: {count:,}")
    for warning in done.warnings:
        show(f"Warning: {warning}")
    show("Make sure that the old installation is stopped, then start this one. Everyone signs in again.")


def _contents(counts: Counter[str]) -> str:
    return " ".join(f"{name}: {counts[section]:,}." for section, name in _SECTIONS.items())


def _run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    from clickhouse_connect.driver.exceptions import ClickHouseError

    async def until_terminated() -> T:
        task = asyncio.ensure_future(work)
        if threading.current_thread() is threading.main_thread():  # as on Ctrl-C, it then clears up after itself
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, lambda: task.cancelling() or task.cancel())
        return await task

    try:
        return asyncio.run(until_terminated())
    except asyncio.CancelledError:
        raise click.Abort from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{where}{error.strerror}.") from None
    except ClickHouseError as error:
        raise click.ClickException(f"ClickHouse refused: {str(error)[:300]}") from None

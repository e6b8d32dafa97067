"""The audit log."""

import json
from collections.abc import Iterable
from typing import BinaryIO

import click

from adsteward_approval.audit.chain import START, Verdict
from adsteward_cli.client import Client, Refused, show, workspace_option


@click.group()
def audit() -> None:
    """Export and verify the audit log."""


@audit.command()
@click.argument("file", type=click.File("wb", atomic=True))
@workspace_option
def export(file: BinaryIO, workspace: str | None) -> None:
    """Write the whole log to FILE, an entry to a line."""
    file.writelines(line + b"\n" for line in _live_log(workspace))


@audit.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--expect", metavar="HASH", help="A head printed earlier. The log must still lead through it.")
@workspace_option
def verify(file: BinaryIO | None, expect: str | None, workspace: str | None) -> None:
    """Check the hash chain of the live log, or of an exported FILE. The hashes are computed here."""
    verdict, heads = _follow(file or _live_log(workspace))
    if verdict.broken:
        raise Refused(f"The chain breaks at entry {verdict.entries + 1:,}: it is missing, altered or out of place.")
    if expect and expect.strip().lower() not in heads:
        raise Refused("No entry has the expected hash. The log was cut short or rewritten, or is another workspace's.")
    show(f"The chain is sound: {verdict.entries:,} entries. Keep its head for --expect:\n{verdict.head}")


def _live_log(workspace: str | None) -> Iterable[bytes]:
    client = Client.connect(workspace)
    client.name_workspace()
    return client.lines("GET", "/audit/export")


def _follow(lines: Iterable[bytes]) -> tuple[Verdict, set[str]]:
    verdict, heads = Verdict(), {START}
    for line in filter(bytes.strip, lines):
        try:
            entry = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            entry = {}
        verdict.add(entry)
        heads.add(verdict.head)
    return verdict, heads

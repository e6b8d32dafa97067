"""The inbox."""

import time
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import zip_longest
from typing import Any

import click

from adsteward_cli.client import Client, Refused, show, workspace_option

EXECUTION_SECONDS = 30

_approval_id = click.argument("approval_id", metavar="ID")


@click.group()
def approvals() -> None:
    """List, decide and undo approvals."""


@approvals.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the latest that were decided.")
@workspace_option
def list_approvals(everything: bool, workspace: str | None) -> None:
    """List what is waiting, latest first."""
    client = Client.connect(workspace)
    client.name_workspace()
    page = client.call("GET", "/approvals", fields={"limit": 200} | ({} if everything else {"status": "pending"}))
    show("\n\n".join(map(_describe, page["items"])) or "Nothing is waiting.")
    if page["next_cursor"]:
        show("\nThese are the latest 200.")


@approvals.command("show")
@_approval_id
@workspace_option
def show_approval(approval_id: str, workspace: str | None) -> None:
    """Show one approval."""
    show(_describe(Client.connect(workspace).call("GET", f"/approvals/{approval_id}")))


@approvals.command()
@_approval_id
@workspace_option
def approve(approval_id: str, workspace: str | None) -> None:
    """Approve, and wait until it has been executed, unless it needs more approvers or is scheduled."""
    client = Client.connect(workspace)
    approval = client.call("POST", f"/approvals/{approval_id}/decision", {"decision": "approve"})
    deadline = time.monotonic() + EXECUTION_SECONDS
    while approval["status"] == "executing" and time.monotonic() < deadline:
        time.sleep(0.05)
        approval = client.call("GET", f"/approvals/{approval_id}")
    if approval["status"] not in ("executed", "pending", "approved"):
        still_waiting = "It is approved, but not executed yet. That happens as soon as the services can."
        raise Refused(approval["report"]["en"] if approval["report"] else still_waiting)
    show(_describe(approval))


@approvals.command()
@_approval_id
@click.option("--reason", help="Shown to the proposer.")
@workspace_option
def reject(approval_id: str, reason: str | None, workspace: str | None) -> None:
    """Reject."""
    decision = {"decision": "reject", "reason": reason}
    show(_describe(Client.connect(workspace).call("POST", f"/approvals/{approval_id}/decision", decision)))


@approvals.command()
@_approval_id
@workspace_option
def cancel(approval_id: str, workspace: str | None) -> None:
    """Withdraw a proposal, a scheduled change or a revert."""
    show(_describe(Client.connect(workspace).call("POST", f"/approvals/{approval_id}/cancel")))


@approvals.command()
@_approval_id
@workspace_option
def undo(approval_id: str, workspace: str | None) -> None:
    """Propose to put back what an approval changed."""
    show(_describe(Client.connect(workspace).call("POST", f"/approvals/{approval_id}/undo")))


@approvals.command()
@_approval_id
@click.argument("text")
@workspace_option
def comment(approval_id: str, text: str, workspace: str | None) -> None:
    """Add a comment."""
    Client.connect(workspace).call("POST", f"/approvals/{approval_id}/comments", {"text": text})
    show("Added.")


def _describe(approval: dict[str, Any]) -> str:
    details = [line for detail in _details(approval) for line in detail.splitlines()]
    return "\n  ".join([f"{approval['id']}  {approval['status']}  proposed by {approval['proposer_name']}", *details])


def _details(approval: dict[str, Any]) -> Iterator[str]:
    for change, outcome in zip_longest(approval["changes"], approval["outcomes"]):
        differs = outcome and outcome["status"] != approval["status"]
        yield change["summary"]["en"] + (f" [{outcome['status']}]" if differs else "")
        if change["warning"]:
            yield change["warning"]["en"]
    for effect in approval["monthly_effect"]:
        if amount := Decimal(effect["amount"]):
            yield f"Monthly effect: {amount:+,} {effect['currency']}"
    if approval["note"]:
        yield f"Note: {approval['note']}"
    labels = {"run_at": "Runs", "revert_at": "Reverts"}
    if approval["status"] == "pending":
        labels["expires_at"] = "Expires"
    for name, label in labels.items():
        if approval[name]:
            yield f"{label}: {datetime.fromisoformat(approval[name]).astimezone():%Y-%m-%d %H:%M %Z}"
    if (approval["approvers_needed"] or 1) > 1:
        yield f"Approved by {len(approval['votes'])} of {approval['approvers_needed']}"
    for each in approval["reversals"]:
        yield f"{'Revert' if each['is_revert'] else 'Undo'}: {each['id']}  {each['status']}"
    yield from (text["en"] for text in (approval["shortfall"], approval["report"]) if text)

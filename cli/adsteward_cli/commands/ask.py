"""Talking to the agent."""

import uuid
from decimal import Decimal
from typing import Any

import click

from adsteward_cli.client import Client, Refused, printable, show, workspace_option


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--chat", default="command-line", show_default=True, help="The chat that this message continues.")
@click.option("--new", is_flag=True, help="Start a new chat instead.")
@workspace_option
def ask(text: tuple[str, ...], chat: str, new: bool, workspace: str | None) -> None:
    """Ask a question, or ask for a change, in English or Chinese."""
    run_id = str(uuid.uuid4())
    message = {"id": run_id, "role": "user", "content": click.format_filename(" ".join(text))}
    run = {"threadId": run_id if new else chat, "runId": run_id, "messages": [message]}
    views = []
    client = Client.connect(workspace)
    client.name_workspace()
    for event in client.events("/agent", run):
        match event:
            case {"type": "TEXT_MESSAGE_CONTENT", "delta": delta}:
                show(delta, end_line=False)
            case {"type": "CUSTOM", "name": "view", "value": view}:
                views.append(view)
            case {"type": "RUN_ERROR", "message": reason}:
                raise Refused(reason)
    show("")
    _show_views(client, views)


def _show_views(client: Client, views: list[dict[str, Any]]) -> None:
    """A kind that is not known here is left to the answer's text."""
    has_table = any(view["kind"] == "table" for view in views)
    for view in views:
        match view["kind"]:
            case "approval":
                show(f"adsteward approvals approve {view['approval_id']}{_workspace_flag(client)}")
            case "table":
                _draw(view, view["columns"])
            case "line" | "bar" if not has_table:
                _draw(view, [view["x"], *view["series"]])
            case "link":
                show(f"{view['label']}: {client.page_url(view['path'])}")
            case "creatives":
                for creative_id in view["creative_ids"]:
                    show(client.page_url(f"/creatives/{creative_id}"))


def _workspace_flag(client: Client) -> str:
    return f" -w {client.workspace_id}" if client.workspace_id else ""


def _draw(view: dict[str, Any], columns: list[dict[str, str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        is_text = column["format"] == "text"
        table.add_column(
            Text(column["label"]), justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text
        )
    for row in view["rows"]:
        table.add_row(*(Text(_cell(row.get(column["key"]), column["format"])) for column in columns))
    # Wider than the terminal if need be, since a cropped figure is a wrong one.
    width = Console(width=1_000).measure(table).maximum
    Console(width=width).print(table)


def _cell(value: object, style: str) -> str:
    if value is None:
        return "-"
    if style == "text":
        return printable(str(value))
    return format(Decimal(str(value)), {"percent": ".2f", "ratio": ",.2f"}.get(style, ",")) + "%" * (style == "percent")

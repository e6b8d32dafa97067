"""Messages that a service could not handle. These commands work on the database, and see every workspace."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

from adsteward_cli.client import show

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from adsteward.bus.dead_letters import DeadLetter

_json = click.option("--json", "as_json", is_flag=True, help="One object to a line.")
_ids = click.argument("ids", metavar="ID...", nargs=-1)
_workspace = click.option("--workspace", "-w", metavar="ID", help="Only this workspace's.")
_service = click.option("--service", help="Only this service's.")
_all = click.option("--all", "everything", is_flag=True, help="All of them, oldest first, in place of ids.")


@click.group("dead-letters")
def dead_letters() -> None:
    """List, replay and discard messages that a service could not handle."""


@dead_letters.command("list")
@_workspace
@_service
@_json
def list_letters(workspace: str | None, service: str | None, as_json: bool) -> None:
    """List them, oldest first."""
    letter = None
    for letter in _letters(workspace, service):
        what = f"{letter.service}  {letter.message or '(unreadable)'}  {letter.reason[:80]}"
        show(letter.model_dump_json() if as_json else f"{letter.id}  {letter.created_at:%Y-%m-%d %H:%M}Z  {what}")
    if letter is None and not as_json:
        show("No dead letter matches." if workspace or service else "There are no dead letters.")


@dead_letters.command("show")
@click.argument("letter_id", metavar="ID")
@_json
def show_letter(letter_id: str, as_json: bool) -> None:
    """Show one, without the text of its message."""
    from adsteward.bus.dead_letters import get_letter
    from adsteward_cli.operations.stores import existing_database

    with existing_database() as run:
        letter = run(get_letter, None, letter_id)
    fields = letter.model_dump(mode="json", exclude={"references", "obstacle"}) | letter.references
    fields["replay"] = f"no. {letter.obstacle.en}" if letter.obstacle else "yes"
    text = "\n".join(f"{name:13} {value or '-'}" for name, value in fields.items())
    show(letter.model_dump_json() if as_json else text)


@dead_letters.command()
@_ids
@_all
@_workspace
@_service
def replay(ids: tuple[str, ...], everything: bool, workspace: str | None, service: str | None) -> None:
    """Send them again, each only to the service that failed."""
    from adsteward.bus.dead_letters import replay

    letters = _chosen(ids, everything, workspace, service)
    for letter in letters:
        if letter.obstacle:
            show(f"{letter.id} stays. {letter.obstacle.en}")
    ready = [letter for letter in letters if not letter.obstacle]
    _each(replay, ready)
    show(f"Queued: {len(ready):,}. A running service gets them within seconds, and one that fails again comes back.")
    if len(ready) < len(letters):
        raise SystemExit(1)


@dead_letters.command()
@_ids
@_all
@_workspace
@_service
@click.option("--yes", is_flag=True, help="Don't ask before discarding --all.")
def discard(ids: tuple[str, ...], everything: bool, workspace: str | None, service: str | None, yes: bool) -> None:
    """Delete them for good."""
    from adsteward.bus.dead_letters import discard

    letters = _chosen(ids, everything, workspace, service)
    if everything and letters and not yes:
        click.confirm(f"Discard {len(letters):,} for good?", abort=True)
    _each(discard, letters)
    show(f"Discarded: {len(letters):,}.")


def _chosen(ids: tuple[str, ...], everything: bool, workspace: str | None, service: str | None) -> list["DeadLetter"]:
    from adsteward.bus.dead_letters import get_letter
    from adsteward_cli.operations.stores import existing_database

    if bool(ids) == everything or (ids and (workspace or service)):
        raise click.UsageError("Give either ids or --all. Only --all takes --workspace and --service.")
    if everything:
        return list(_letters(workspace, service))
    with existing_database() as run:
        return [run(get_letter, None, letter_id) for letter_id in dict.fromkeys(ids)]


def _letters(workspace: str | None, service: str | None) -> Iterator["DeadLetter"]:
    from adsteward.bus.dead_letters import list_letters
    from adsteward.schemas import PageRequest
    from adsteward_cli.operations.stores import existing_database

    with existing_database() as run:
        cursor: str | None = ""
        others = 0
        while cursor is not None:
            page = run(list_letters, None, PageRequest(200, cursor))
            for each in page.items:
                if service in (None, each.service) and workspace in (None, each.workspace_id):
                    yield each
                else:
                    others += 1
            cursor = page.next_cursor
    if others:  # else a misspelt filter would look like good news
        click.echo(f"Left out, as another workspace's or service's: {others:,}.", err=True)


def _each(act: Callable[["Connection", None, str], None], letters: list["DeadLetter"]) -> None:
    from adsteward_cli.operations.stores import existing_database

    with existing_database() as run:
        for letter in letters:
            run(act, None, letter.id)

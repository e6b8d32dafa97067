"""What an operator does straight in the database, whether or not the services are running."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

import click
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from adsteward.db.database import Database
from adsteward.errors import describe_invalid
from adsteward.identity import Role
from adsteward_cli.configuration import database_url, load_settings
from adsteward_cli.home import Home
from adsteward_gateway import accounts, credentials, workspaces
from adsteward_gateway.credentials import Kind
from adsteward_gateway.types import Email

T = TypeVar("T")


def create_workspace(
    name: str, currency: str, timezone: str, email: str | None, existing_account: bool
) -> dict[str, str]:
    try:
        wanted = workspaces.NewWorkspace(name=name, currency=currency, timezone=timezone)
        address = email and TypeAdapter(Email).validate_python(email)
    except ValidationError as error:
        raise describe_invalid(error.errors()) from None

    def create(connection: Connection) -> dict[str, str]:
        now = datetime.now(UTC)
        if not address:
            owner = accounts.local_owner(connection, now)
        elif account := accounts.account_by_email(connection, address):
            if not existing_account:
                raise click.ClickException(
                    f"{address} has an account. Addresses are not verified, so anyone with an invitation link may "
                    "have made it. Add --existing-account once you know whose it is."
                )
            owner = account.id
        else:
            owner = accounts.create_user(connection, address.partition("@")[0], address, None, now)
        workspace_id = workspaces.create_workspace(connection, wanted, owner, now).id
        token = credentials.issue(
            connection, Kind.TOKEN, owner, now, workspace_id=workspace_id, role=Role.OWNER, name="Command line"
        )
        return {"workspace_id": workspace_id, "token": token.secret}

    return _in_database(create)


def sign_in_link(email: str | None, forget_password: bool) -> str:
    settings = load_settings()
    running = Home(settings.home).running()
    if not (origin := settings.public_url or (running.url if running else None)):
        raise click.ClickException("adsteward is not running here. Start `adsteward up`, or set ADSTEWARD_PUBLIC_URL.")

    def issue(connection: Connection) -> str:
        now = datetime.now(UTC)
        if email is None:
            user_id = accounts.local_owner(connection, now)
        elif account := accounts.account_by_email(connection, email.strip().lower()):
            user_id = account.id
        else:
            raise click.ClickException(f"No account has the address {email}.")
        if forget_password:
            accounts.update_user(connection, user_id, password_hash=None)
            for kind in (Kind.SESSION, Kind.TOKEN, Kind.LINK):
                credentials.revoke_all(connection, user_id, kind)
        return credentials.issue(connection, Kind.LINK, user_id, now).secret

    return credentials.link_url(origin, "sign-in", _in_database(issue))


def _in_database(work: Callable[[Connection], T]) -> T:
    settings = load_settings()
    if not settings.database_url:
        Home(settings.home).create()
    db = Database(database_url(settings))

    async def run() -> T:
        await db.migrate()
        return await db.write(work)

    try:
        return asyncio.run(run())
    finally:
        db.close()

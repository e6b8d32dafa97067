"""Users and their passwords."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, Connection, insert, select, update

from adsteward.capacity import Places
from adsteward.db.database import insert_new, lock
from adsteward.errors import Conflict
from adsteward.ids import new_id
from adsteward.text import Language, Text
from adsteward_gateway.tables import users

T = TypeVar("T")

LOCAL_OWNER = "user_local"
"""Whoever runs the commands on this installation. It has no password until they choose one."""

PASSWORD_CHECKS = Places(Text("sign-ins", "登录请求"), 64)

hasher = PasswordHasher()
_hashing = asyncio.Semaphore(2)  # each hash takes 64 MiB


@dataclass(frozen=True)
class Account:
    id: str
    password_hash: str | None


async def hash_password(password: str) -> str:
    return await _in_turn(hasher.hash, password)


async def password_matches(account: Account | None, password: str) -> bool:
    if account is None or account.password_hash is None:
        await hash_password(password)  # as slow as a real check, so that timing shows no account
        return False
    try:
        return await _in_turn(hasher.verify, account.password_hash, password)
    except VerificationError:
        return False


def account_by_email(connection: Connection, email: str) -> Account | None:
    return _account(connection, users.c.email == email)


def account_by_id(connection: Connection, user_id: str) -> Account | None:
    return _account(connection, users.c.id == user_id)


def local_owner(connection: Connection, now: datetime, language: Language = "en") -> str:
    insert_new(connection, users, id=LOCAL_OWNER, name=Text("Owner", "所有者").to(language), created_at=now)
    return LOCAL_OWNER


def create_user(connection: Connection, name: str, email: str, password_hash: str | None, now: datetime) -> str:
    user_id = new_id("user")
    _claim_email(connection, user_id, email)
    connection.execute(
        insert(users).values(id=user_id, name=name, email=email, password_hash=password_hash, created_at=now)
    )
    return user_id


def update_user(connection: Connection, user_id: str, /, **fields: str | None) -> None:
    if email := fields.get("email"):
        _claim_email(connection, user_id, email)
    connection.execute(update(users).where(users.c.id == user_id).values(fields))


async def _in_turn(work: Callable[..., T], *arguments: str) -> T:
    with PASSWORD_CHECKS:
        async with _hashing:
            return await asyncio.to_thread(work, *arguments)


def _claim_email(connection: Connection, user_id: str, email: str) -> None:
    lock(connection, f"email:{email}")
    if (holder := account_by_email(connection, email)) and holder.id != user_id:
        raise Conflict("Another account has that e-mail address.", "该邮箱已被其他账号使用。")


def _account(connection: Connection, condition: ColumnElement[bool]) -> Account | None:
    row = connection.execute(select(users.c.id, users.c.password_hash).where(condition)).first()
    return Account(row.id, row.password_hash) if row else None

"""A turn is stored, acknowledged, and then run under a lease, so that it stalls no other message and is never lost."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, null, select, update

from adsteward.db.database import insert_new
from adsteward.db.prepared import Prepared
from adsteward.wire.v1.turns_pb2 import RunTurn
from adsteward_planner.tables import runs

LEASE = timedelta(seconds=15)
REMEMBER_FINISHED = timedelta(minutes=10)

_UNFINISHED = runs.c.order.is_not(None)
_RELEASE = Prepared(update(runs).where(runs.c.id == bindparam("turn_id"), _UNFINISHED).values(order=null()))


def take(connection: Connection, order: RunTurn, now: datetime) -> bool:
    """False if this turn was taken before."""
    owner = {"workspace_id": order.workspace_id, "user_id": order.turn.caller.user_id}
    return insert_new(
        connection, runs, id=order.turn.id, **owner, order=order.SerializeToString(), lease_until=now + LEASE
    )


def renew(connection: Connection, turn_ids: Collection[str], now: datetime) -> None:
    connection.execute(update(runs).where(runs.c.id.in_(turn_ids)).values(lease_until=now + LEASE))


def release(connection: Connection, turn_id: str) -> bool:
    """False if the turn was finished before."""
    return bool(_RELEASE.run(connection, turn_id=turn_id))


def abandoned(connection: Connection, now: datetime) -> list[RunTurn]:
    orders = connection.scalars(select(runs.c.order).where(runs.c.lease_until < now, _UNFINISHED))
    return [RunTurn.FromString(order) for order in orders]


def forget_finished(connection: Connection, now: datetime) -> None:
    connection.execute(delete(runs).where(runs.c.lease_until < now - REMEMBER_FINISHED, ~_UNFINISHED))

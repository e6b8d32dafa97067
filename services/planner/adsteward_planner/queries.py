from datetime import UTC

from sqlalchemy import Connection, select

from adsteward.identity import Caller
from adsteward.wire.v1.turns_pb2 import RunTurn
from adsteward_memory.queries import stored_turn_ids
from adsteward_planner.tables import runs
from adsteward_planner.types import RunningTurn


def unfinished(connection: Connection, workspace_id: str, user_id: str) -> list[RunTurn]:
    theirs = (runs.c.workspace_id == workspace_id, runs.c.user_id == user_id)
    orders = connection.scalars(select(runs.c.order).where(*theirs, runs.c.order.is_not(None)))
    return [RunTurn.FromString(order) for order in orders]


def running_turns(connection: Connection, caller: Caller) -> list[RunningTurn]:
    turns = [order.turn for order in unfinished(connection, caller.workspace.id, caller.user_id)]
    ended = stored_turn_ids(connection, [turn.id for turn in turns])  # a lease is released a moment later
    return [
        RunningTurn(id=turn.id, chat_id=turn.thread_id, question=turn.text, asked_at=turn.asked_at.ToDatetime(UTC))
        for turn in turns
        if turn.id not in ended
    ]

from datetime import UTC
from functools import partial

import orjson

from adsteward.agent import ag_ui, run_stream
from adsteward.identity import is_visitor
from adsteward.runtime import Runtime
from adsteward.search import indexing
from adsteward.search.corpus import Scope
from adsteward.wire.v1.changes_pb2 import ApprovalClosed
from adsteward.wire.v1.erasure_pb2 import ErasureRequested
from adsteward.wire.v1.turns_pb2 import TurnFinished
from adsteward_approval.queries import get_approval
from adsteward_memory import erasing, idle, transcripts, window
from adsteward_memory.types import KNOWLEDGE, MEMORIES, ChatKey

SWEEP_SECONDS = 5
EXPIRE_SECONDS = 600


async def start(runtime: Runtime) -> None:
    runtime.bus.subscribe("memory", TurnFinished, partial(_store_turn, runtime))
    runtime.bus.subscribe("memory", ApprovalClosed, partial(_tell_chat, runtime))
    runtime.bus.subscribe("memory", ErasureRequested, partial(_erase, runtime))
    runtime.tasks.every(SWEEP_SECONDS, partial(erasing.finish_overdue, runtime))
    runtime.tasks.every(SWEEP_SECONDS, partial(idle.go_through_chats, runtime))
    runtime.tasks.every(EXPIRE_SECONDS, lambda: runtime.db.write(transcripts.delete_expired, runtime.now()))
    for corpus in (MEMORIES, KNOWLEDGE):
        indexing.keep_up(runtime, corpus)


async def _store_turn(runtime: Runtime, event: TurnFinished) -> None:
    turn, key = event.turn, ChatKey.of_turn(event.turn)
    record = orjson.loads(event.record_json)  # plain JSON, since every turn pays for this
    ending = [ag_ui.run_ended(turn, record)]
    if turn.dry_run:
        await run_stream.append(runtime.redis, turn, ending, last=True)
        return
    asked_at, of_visitor = turn.asked_at.ToDatetime(UTC), is_visitor(turn.caller)
    added = await runtime.db.write(transcripts.add_turn, key, turn.id, record, asked_at, of_visitor=of_visitor)
    # The stream ends here, so a client that has seen the end can reload or follow up and find the turn.
    extended, *_ = await run_stream.append(runtime.redis, turn, ending, *window.extension(key, added), last=True)
    if not extended:
        await window.refill(runtime, key)


async def _tell_chat(runtime: Runtime, event: ApprovalClosed) -> None:
    approval = await runtime.db.read(get_approval, event.workspace_id, event.approval_id)
    if approval.chat_id:
        key = ChatKey(event.workspace_id, approval.proposer_id, approval.chat_id)
        await runtime.db.write(transcripts.add_notice, key, approval.id)
        await window.drop(runtime, key)


async def _erase(runtime: Runtime, event: ErasureRequested) -> None:
    await runtime.db.write(erasing.adopt, event)
    await erasing.carry_out(runtime, Scope(event.workspace_id, event.user_id), event.erasure_id)

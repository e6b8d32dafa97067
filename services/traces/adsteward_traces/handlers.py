from datetime import UTC
from functools import partial

from adsteward.agent.profiles import Profiles
from adsteward.runtime import Runtime
from adsteward.wire.v1.erasure_pb2 import ChatDeleted, ErasureRequested
from adsteward.wire.v1.turns_pb2 import TurnFinished
from adsteward_traces import store
from adsteward_traces.arrivals import Arrivals
from adsteward_traces.datasets import judge
from adsteward_traces.masking import Hide

BETWEEN_BATCHES_SECONDS = 0.5
EXPIRE_SECONDS = 3_600


async def start(runtime: Runtime, profiles: Profiles, hide: Hide) -> None:
    arrivals = Arrivals(runtime, profiles, hide)
    runtime.bus.subscribe("traces", TurnFinished, arrivals.take)
    runtime.bus.subscribe("traces", ErasureRequested, partial(_erase_user, runtime))
    runtime.bus.subscribe("traces", ChatDeleted, partial(_erase_chat, runtime))
    runtime.tasks.every(BETWEEN_BATCHES_SECONDS, arrivals.write_when_due)
    runtime.tasks.every(EXPIRE_SECONDS, partial(_expire, runtime))
    runtime.tasks.every(judge.LOOK_EVERY_SECONDS, partial(judge.judge_waiting, runtime), wait_first=True)


async def _erase_user(runtime: Runtime, event: ErasureRequested) -> None:
    if event.chats or event.memories:
        until = event.requested_at.ToDatetime(UTC)
        await _erase(runtime, store.Erased(event.workspace_id, event.user_id, until, only_memories=not event.chats))
        await runtime.db.empty_journal()


async def _erase_chat(runtime: Runtime, event: ChatDeleted) -> None:
    until = event.deleted_at.ToDatetime(UTC)
    await _erase(runtime, store.Erased(event.workspace_id, event.user_id, until, event.chat_id))


async def _erase(runtime: Runtime, erased: store.Erased) -> None:
    while await runtime.db.write(store.erase, erased):
        pass


async def _expire(runtime: Runtime) -> None:
    while await runtime.db.write(store.expire, runtime.now(), runtime.settings.trace_days):
        pass

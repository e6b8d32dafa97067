import asyncio
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial

from sqlalchemy import Connection

from adsteward.agent.profiles import Profiles
from adsteward.agent.records import LoggedTurn
from adsteward.agent.run_stream import START_WITHIN_SECONDS
from adsteward.errors import Unavailable, for_a_visitor
from adsteward.identity import is_visitor
from adsteward.runtime import Runtime
from adsteward.telemetry import metrics, turns
from adsteward.text import Text, language_of
from adsteward.wire.v1.erasure_pb2 import ErasureRequested
from adsteward.wire.v1.turns_pb2 import RunTurn, TurnFinished
from adsteward_planner import erasure, leases
from adsteward_planner.recordings import Recorder
from adsteward_planner.turn import Planner

MAX_RUNNING = 1_000
KEPT_FOR_MEMBERS = 200
"""Of those, so that a crowded shop can't lock its own staff out."""
RENEW_SECONDS = 4

_INTERRUPTED = Text(
    "This was interrupted by a restart. Anything that it proposed is in the inbox.",
    "处理被重启中断。如果已经提交了变更，可以在审批页看到。",
)
_NOT_STARTED = Text("The agent was too busy to start on this. Try again.", "助手繁忙，未能开始处理，请重试。")


async def start(runtime: Runtime, profiles: Profiles) -> None:
    taken = _Turns(runtime, Planner(runtime, profiles))
    runtime.bus.subscribe("planner", RunTurn, taken.accept)
    runtime.bus.subscribe("planner", ErasureRequested, partial(erasure.begin, runtime))
    runtime.tasks.every(RENEW_SECONDS, taken.keep_leases)
    runtime.tasks.every(RENEW_SECONDS, partial(erasure.finish_due, runtime))


class _Turns:
    def __init__(self, runtime: Runtime, planner: Planner) -> None:
        self._runtime = runtime
        self._planner = planner
        self._recorder = Recorder()
        self._running: set[str] = set()
        self._was_cut_off = False

    async def accept(self, order: RunTurn) -> None:
        now = self._runtime.now()
        if not await self._runtime.db.jot(leases.take, order, now):
            return
        # Its user has been told that nobody answered, and must not find a proposal from it later.
        stale = now - order.turn.asked_at.ToDatetime(UTC) > timedelta(seconds=START_WITHIN_SECONDS)
        room = MAX_RUNNING - KEPT_FOR_MEMBERS if is_visitor(order.turn.caller) else MAX_RUNNING
        if stale or len(self._running) >= room:
            metrics.count_refusal("planner_busy")
            await self._fail(order, _NOT_STARTED)
        else:
            self._running.add(order.turn.id)
            self._runtime.tasks.spawn(self._run(order))

    async def keep_leases(self) -> None:
        db, now = self._runtime.db, self._runtime.now()
        was_cut_off, self._was_cut_off = self._was_cut_off, True
        if self._running:
            await db.write(leases.renew, list(self._running), now)
        abandoned, self._was_cut_off = await db.read(leases.abandoned, now), False
        for order in [] if was_cut_off else abandoned:  # the other planners could not renew either, and need a round
            await self._fail(order, _INTERRUPTED)
        await db.write(leases.forget_finished, now)

    async def _run(self, order: RunTurn) -> None:
        try:
            with turns.running(order.turn):
                run = await self._planner.run(order)
                finished = _finished(order, run.record)
                self._recorder.attach(run, finished)
                await self._announce(finished)
                turns.ended(order.turn, run.record, run.timeline)
        finally:
            self._running.discard(order.turn.id)

    async def _announce(self, finished: TurnFinished) -> None:
        """The lease covers a crash until the message has left, so it needs no commit. A turn's first end counts."""
        db, is_sent = self._runtime.db, False
        with suppress(Unavailable):
            await self._runtime.bus.publish(finished)
            is_sent = True
        while True:  # its user may have read the whole answer, which must outlast the database's outage
            with suppress(Unavailable):
                await (
                    db.jot(leases.release, finished.turn.id) if is_sent else db.write(self._leave_in_outbox, finished)
                )
                return
            await asyncio.sleep(1)

    async def _fail(self, order: RunTurn, reason: Text) -> None:
        record = _failed(order, reason)
        await self._runtime.db.write(self._leave_in_outbox, _finished(order, record))
        turns.ended(order.turn, record, None)

    def _leave_in_outbox(self, connection: Connection, finished: TurnFinished) -> None:
        if leases.release(connection, finished.turn.id):
            self._runtime.outbox.add(connection, finished)


def _finished(order: RunTurn, record: LoggedTurn) -> TurnFinished:
    return TurnFinished(
        workspace_id=order.workspace_id,
        thread_id=order.thread_id,
        turn=order.turn,
        record_json=record.model_dump_json().encode(),
    )


def _failed(order: RunTurn, reason: Text) -> LoggedTurn:
    language = language_of(order.intent.language)
    if is_visitor(order.turn.caller):
        reason = for_a_visitor(Unavailable(reason.en, reason.zh)).text
    return LoggedTurn(
        question=order.turn.text, answer="", language=language, outcome="error", error=reason.to(language)
    )

import logging
from collections.abc import Sequence
from functools import partial

from adsteward.changes import Change, ParseChanges, parser_for
from adsteward.errors import Unavailable
from adsteward.runtime import Runtime
from adsteward.wire.v1.changes_pb2 import ChangeExecuted, ProposeChanges, WithdrawChanges
from adsteward_approval import queries, service_proposals, steps
from adsteward_approval.ledger import in_ledger

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
SWEEP_BATCH = 50


async def start(runtime: Runtime, kinds: Sequence[type[Change]]) -> None:
    parse = parser_for(kinds)
    runtime.bus.subscribe("approval", ChangeExecuted, partial(_close, runtime, parse))
    runtime.bus.subscribe("approval", ProposeChanges, partial(service_proposals.take, runtime, parse))
    runtime.bus.subscribe("approval", WithdrawChanges, partial(_withdraw, runtime, parse))
    runtime.tasks.every(SWEEP_SECONDS, partial(_sweep, runtime, parse))


async def _close(runtime: Runtime, parse: ParseChanges, event: ChangeExecuted) -> None:
    await in_ledger(runtime, event.workspace_id, steps.hear_result, event, parse)


async def _withdraw(runtime: Runtime, parse: ParseChanges, command: WithdrawChanges) -> None:
    await in_ledger(runtime, command.workspace_id, service_proposals.withdraw, runtime, parse, command)


async def _sweep(runtime: Runtime, parse: ParseChanges) -> None:
    """Timers live in SQL, so they survive a restart, and whatever the bus has lost is ordered again."""
    for workspace_id, approval_id, _ in await runtime.db.read(queries.due, runtime.now(), SWEEP_BATCH):
        try:
            await in_ledger(runtime, workspace_id, steps.take_due_step, approval_id, parse)
        except Unavailable:
            raise
        except Exception:  # it would stay first in line, and hold up every other workspace
            log.exception("The approval %s could not take its next step", approval_id)
            await in_ledger(runtime, workspace_id, steps.postpone, approval_id)

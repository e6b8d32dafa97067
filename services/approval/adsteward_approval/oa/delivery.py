"""Taking a request one step further, however long the OA is down: claim it, call the OA, and record the result."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import update

from adsteward.changes import ParseChanges
from adsteward.errors import Unavailable
from adsteward.runtime import Runtime
from adsteward.text import Text
from adsteward_approval.ledger import Ledger, in_ledger, traced
from adsteward_approval.oa import connections, decisions, instances, pace, queries, requests, webhook
from adsteward_approval.oa.instances import Job
from adsteward_approval.oa.tables import oa_requests
from adsteward_approval.oa.types import OaRequest, Stage
from adsteward_approval.oa.vendors import api, registry
from adsteward_approval.oa.vendors.interface import Instance, State
from adsteward_approval.types import SYSTEM, Approval, Status


@dataclass(frozen=True)
class _Result:
    instance: Instance | None = None
    withdrew: bool = False
    error: Text | None = None
    throttled: bool = False


async def advance(runtime: Runtime, parse: ParseChanges, workspace_id: str, approval_id: str) -> None:
    """One step, if one is due and no other replica has taken it."""
    if job := await in_ledger(runtime, workspace_id, _claim, runtime, approval_id, parse):
        try:
            with traced(job.approval, "OA call"):
                result = await _call(runtime, job)
        except (api.OaError, Unavailable) as error:
            result = _Result(error=error.text, throttled=isinstance(error, api.Throttled))
        await in_ledger(runtime, workspace_id, _record, job, result)


def _claim(ledger: Ledger, runtime: Runtime, approval_id: str, parse: ParseChanges) -> Job | None:
    """A step that needs no call is taken here and now."""
    this = update(oa_requests).where(oa_requests.c.approval_id == approval_id, *queries.is_due(ledger.now))
    if not ledger.connection.execute(this.values(claimed_until=None)).rowcount:
        return None
    if (request := queries.get_request(ledger.connection, approval_id)) is None:
        return None
    approval, oa = ledger.get(approval_id), queries.connection_of(ledger.connection, request)
    if request.stage == Stage.WITHDRAWN:
        decisions.answer_withdrawal(ledger, runtime.outbox, approval, parse)
        unsettled = approval.status in (Status.EXECUTING, Status.UNKNOWN)
        _plan(ledger, approval, Stage.WITHDRAWN if unsettled else Stage.DONE, None)
    elif oa is None or (start := _first_call(ledger, Job(request, oa, approval))) is None:
        _plan(ledger, approval, Stage.DONE, None)
    elif start > ledger.now:
        requests.change(ledger.connection, approval_id, due_at=start)
    else:
        until = ledger.now + timedelta(seconds=2 + (registry.SESSION_SECONDS if oa.app else api.CALL_SECONDS))
        requests.change(ledger.connection, approval_id, due_at=until, claimed_until=until)
        return Job(replace(request, due_at=until, claimed_until=until), oa, approval)
    return None


def _first_call(ledger: Ledger, job: Job) -> datetime | None:
    """None if there is nothing to call the OA for."""
    request, approval = job.request, job.approval
    if job.oa.app is None:
        return ledger.now if approval.status == Status.PENDING else None
    if approval.status not in requests.CALLED_OFF:
        return ledger.now
    wait = registry.VENDORS[job.oa.app.provider].withdraws_after
    return request.last_sent_at + wait if wait is not None and request.creates and request.last_sent_at else None


async def _call(runtime: Runtime, job: Job) -> _Result:
    if job.oa.app is None:
        await webhook.send(runtime, job.oa, job.approval)
        return _Result()
    settings = connections.vendor_settings(runtime, job.oa.sealed_settings)
    async with registry.calling(runtime, settings, job.oa.slots) as vendor:
        if job.approval.status in requests.CALLED_OFF:
            return _Result(withdrew=await instances.withdraw(runtime, vendor, job))
        return _Result(await instances.follow(runtime, vendor, job))


def _record(ledger: Ledger, job: Job, result: _Result) -> None:
    request, approval = queries.get_request(ledger.connection, job.approval.id), ledger.get(job.approval.id)
    if request is None or request.claimed_until != job.request.claimed_until:  # it was too slow, and is another's now
        return
    if request.stage == Stage.DONE:  # a quick OA calls back before it replies
        return
    if result.error:
        _record_failure(ledger, request, approval, result.error, result.throttled)
    elif job.oa.app is None:
        ledger.audit(SYSTEM, "oa_notified", approval.id)
        _plan(ledger, approval, Stage.DONE, None)
    elif job.approval.status in requests.CALLED_OFF:
        if result.withdrew:
            ledger.audit(SYSTEM, "oa_withdrawn", approval.id)
        _plan(ledger, approval, Stage.DONE, None)
    else:
        _record_reading(ledger, Job(request, job.oa, approval), result.instance)
    if request.due_at != job.request.due_at:  # woken during the call, whose answer may be out of date already
        requests.wake(ledger.connection, ledger.now, oa_requests.c.approval_id == approval.id)


def _record_reading(ledger: Ledger, job: Job, instance: Instance | None) -> None:
    approval = job.approval
    if approval.status in requests.CALLED_OFF:
        return _plan(ledger, approval, Stage.OPEN, ledger.now)
    if instance and instance.id == job.request.instance_id:
        if approval.status == Status.PENDING:
            approval = decisions.decide_by_instance(ledger, job.oa, job.request, approval, instance)
        elif instance.state in (State.WITHDRAWN, State.REJECTED):
            return _plan(ledger, decisions.withdraw(ledger, job.oa, approval), Stage.WITHDRAWN, ledger.now)
    if approval.status in (*requests.CALLED_OFF, Status.FAILED):
        return _plan(ledger, approval, Stage.DONE, None)
    return _plan(ledger, approval, Stage.OPEN, pace.next_poll(approval, ledger.now))


def _record_failure(ledger: Ledger, request: OaRequest, approval: Approval, error: Text, throttled: bool) -> None:
    if approval.status in requests.CALLED_OFF and ledger.now - approval.updated_at > pace.WITHDRAW_FOR:
        ledger.audit(SYSTEM, "oa_not_withdrawn", approval.id)
        return _plan(ledger, approval, Stage.DONE, None)
    if (poll := pace.next_poll(approval, ledger.now)) is None:
        return _plan(ledger, approval, Stage.OPEN, None)
    retry = ledger.now + pace.retry_pause(request.failures + 1, throttled)
    if approval.status == Status.PENDING:
        ledger.update(approval.id, oa_error=error.to(approval.language))
    failure = {"failures": request.failures + 1, "error": asdict(error), "failed_at": ledger.now}
    due_at = max(retry, poll) if approval.executed_at else retry
    return requests.change(ledger.connection, approval.id, due_at=due_at, claimed_until=None, **failure)


def _plan(ledger: Ledger, approval: Approval, stage: Stage, due_at: datetime | None) -> None:
    """End a step that went well."""
    values: dict[str, object] = {"claimed_until": None, "failures": 0, "error": None, "failed_at": None}
    if stage != Stage.OPEN or approval.status not in (Status.PENDING, *requests.CALLED_OFF):
        values["form"] = None
    requests.change(ledger.connection, approval.id, stage=stage, due_at=due_at, **values)
    if approval.oa_error:
        ledger.update(approval.id, oa_error=None)
    if due_at is None:
        connections.forget_replaced(ledger)

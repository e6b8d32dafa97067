"""Getting each notice to each channel that takes it, at least once."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from adsteward.backoff import pause_after
from adsteward.runtime import Runtime
from adsteward.telemetry import tracing
from adsteward.text import Text
from adsteward.wire.v1.notifications_pb2 import Notify
from adsteward_gateway.queries import get_workspace
from adsteward_notifications import sending
from adsteward_notifications.failures import NotSent
from adsteward_notifications.messages import File, Message, compose
from adsteward_notifications.notices import KIND_OF
from adsteward_notifications.sending import Hold
from adsteward_notifications.tables import attachments, channels, deliveries, notices
from adsteward_notifications.types import DeliveryStatus

FIRST_PAUSE = timedelta(seconds=5)
LONGEST_PAUSE = timedelta(minutes=30)
CHANNELS_AT_ONCE = 100


@dataclass(frozen=True)
class _Attempt:
    hold: Hold
    notice_id: str
    number: int
    message: Message
    traceparent: str | None


def enqueue(connection: Connection, notice_id: str, command: Notify, now: datetime) -> None:
    """A delivery for each channel that takes the notice, and the attachments that they need."""
    active = select(channels).where(channels.c.workspace_id == command.workspace_id, ~channels.c.paused)
    takers = [row for row in connection.execute(active) if KIND_OF[command.kind] in row.kinds]
    waiting = {"notice_id": notice_id, "status": DeliveryStatus.WAITING, "attempts": 0, "due_at": now}
    if takers:
        connection.execute(deliveries.insert(), [waiting | {"channel_id": row.id} for row in takers])
    mailed_in = {row.language for row in takers if row.destination["vendor"] == "email"}
    for position, file in enumerate(command.attachments):
        if file.language in mailed_in:
            fields = {name: getattr(file, name) for name in ("language", "file_name", "media_type", "content")}
            connection.execute(
                attachments.insert().values(notice_id=notice_id, position=position, created_at=now, **fields)
            )


async def start_due(runtime: Runtime) -> None:
    """Each channel has a task of its own, so that a slow one holds up no other."""
    for channel_id in await runtime.db.read(_channels_with_work, runtime.now()):
        runtime.tasks.spawn(deliver_next(runtime, channel_id))


async def deliver_next(runtime: Runtime, channel_id: str) -> None:
    """Try once, if a try is due and no other replica holds the channel."""
    if attempt := await runtime.db.write(_claim, channel_id, runtime):
        with tracing.resumed(attempt.traceparent, "notice delivery", {"adsteward.channel.id": channel_id}) as span:
            if failure := await sending.send(runtime, attempt.hold, attempt.message):
                tracing.mark_failed(span, type(failure).__name__)
        await runtime.db.write(_record, attempt, failure, runtime.now())


def _channels_with_work(connection: Connection, now: datetime) -> list[str]:
    ready = select(channels.c.id).join(deliveries).where(deliveries.c.due_at <= now, channels.c.free_at <= now)
    longest_due = ready.where(~channels.c.paused).group_by(channels.c.id).order_by(func.min(deliveries.c.due_at))
    return list(connection.scalars(longest_due.limit(CHANNELS_AT_ONCE)))


def _claim(connection: Connection, channel_id: str, runtime: Runtime) -> _Attempt | None:
    now = runtime.now()
    if (hold := sending.take(connection, channel_id, now)) is None:
        return None
    own = deliveries.c.channel_id == channel_id
    due = select(notices, deliveries.c.attempts).join(deliveries).where(own, deliveries.c.due_at <= now)
    if (row := connection.execute(due.order_by(deliveries.c.due_at, notices.c.id).limit(1)).first()) is None:
        connection.execute(channels.update().where(channels.c.id == channel_id).values(free_at=now))
        return None
    claiming = deliveries.update().where(own, deliveries.c.notice_id == row.id)
    connection.execute(claiming.values(attempts=row.attempts + 1, due_at=hold.until))
    files = select(attachments.c.file_name, attachments.c.media_type, attachments.c.content).where(
        attachments.c.notice_id == row.id, attachments.c.language == hold.language
    )
    message = compose(
        f"{row.id}.{channel_id}",
        get_workspace(connection, hold.workspace_id),
        hold.language,
        Text(**row.title),
        Text(**row.body),
        runtime.public_url + row.path,
        [File(*file) for file in connection.execute(files.order_by(attachments.c.position))],
    )
    return _Attempt(hold, row.id, row.attempts + 1, message, row.traceparent)


def _record(connection: Connection, attempt: _Attempt, failure: NotSent | None, now: datetime) -> None:
    sending.release(connection, attempt.hold, failure, now)
    recording = deliveries.update().where(
        deliveries.c.channel_id == attempt.hold.channel_id, deliveries.c.notice_id == attempt.notice_id
    )
    if failure is None:
        connection.execute(recording.values(status=DeliveryStatus.SENT, due_at=None, error=None))
        return
    # Meanwhile it may have been dropped, or taken over by another replica.
    recording = recording.where(deliveries.c.due_at == attempt.hold.until).values(error=asdict(failure.text))
    if failure.temporary:
        pause = max(failure.wait, pause_after(attempt.number, FIRST_PAUSE, LONGEST_PAUSE))
        connection.execute(recording.values(due_at=now + pause))
    else:
        connection.execute(recording.values(status=DeliveryStatus.FAILED, due_at=None))

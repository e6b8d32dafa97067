"""Looking at messages that a service could not handle, and sending them to it again.

`workspace_id` is None for the installation's operator, who sees every workspace's letters and those of none.
"""

import logging
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from google.protobuf.message import DecodeError
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select

from adsteward.bus.tables import dead_letters, outbox
from adsteward.bus.transport import CHAT_TOPICS, LATEST_TOPICS
from adsteward.errors import Conflict, NotFound
from adsteward.ids import new_id
from adsteward.schemas import Page, PageRequest, Reply, foreign_cursor
from adsteward.text import Text
from adsteward.wire.v1 import campaigns_pb2, changes_pb2, creatives_pb2, leads_pb2, performance_pb2
from adsteward.wire.v1.envelope_pb2 import Envelope

log = logging.getLogger(__name__)

REASON_CHARACTERS = 2_000

_EPOCH, _MICROSECOND = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)
_REFERENCES = ("approval_id", "campaign_id", "account_id", "job_id", "lead_id")
_WITH_REFERENCES = {
    name: getattr(module, name)
    for module in (campaigns_pb2, changes_pb2, creatives_pb2, leads_pb2, performance_pb2)
    for name in module.DESCRIPTOR.message_types_by_name
}
_REFUSALS = ("Conflict", "Forbidden", "Invalid", "NotFound", "TooLarge")
"""Their texts are written for users. Any other error may quote whatever its handler had read."""

_UNREADABLE = Text("This message can't be read.", "这条消息无法解析。")
_TURN_IS_OVER = Text(
    "Its turn is over, and a second run could propose something that nobody is waiting for.",
    "这轮对话已经结束，再次运行可能会提出无人等待的变更。",
)
_READ_OUTSIDE = Text(
    "Outside programs read its topic, and would take these old values for the latest.",
    "外部程序也在读取这个主题，会把这些旧值当作最新值。",
)


class DeadLetter(Reply):
    """It never holds the message itself."""

    id: str
    workspace_id: str
    service: str
    topic: str
    message: str | None
    """The message's type. Null if it can't be read."""
    references: dict[str, str]
    """The ids of what it is about, such as `approval_id`."""
    reason: str
    """The error's name, with its text where that can quote no chat. The server's log has the rest."""
    obstacle: Text | None
    """Why it can only be discarded."""
    created_at: datetime


def list_letters(connection: Connection, workspace_id: str | None, page: PageRequest) -> Page[DeadLetter]:
    """The oldest first, which is the order to replay them in."""
    at, id_ = dead_letters.c.created_at, dead_letters.c.id
    statement = select(dead_letters).where(*_visible(workspace_id)).order_by(at, id_).limit(page.limit + 1)
    if page.cursor:
        if not (cursor := re.fullmatch(r"([0-9]{1,17})\.(\w+)", page.cursor)):
            raise foreign_cursor()
        last = _EPOCH + int(cursor[1]) * _MICROSECOND
        statement = statement.where((at > last) | (at == last) & (id_ > cursor[2]))
    rows = connection.execute(statement.execution_options(yield_per=5))  # a message may be 16 MiB
    found = [_describe(row, workspace_id) for row in rows]
    return Page[DeadLetter].of(found, page, lambda each: f"{(each.created_at - _EPOCH) // _MICROSECOND}.{each.id}")


def get_letter(connection: Connection, workspace_id: str | None, letter_id: str) -> DeadLetter:
    statement = select(dead_letters).where(dead_letters.c.id == letter_id, *_visible(workspace_id))
    return _describe(_found(connection.execute(statement).first()), workspace_id)


def replay(connection: Connection, workspace_id: str | None, letter_id: str) -> None:
    """Move it to the outbox, addressed to the service that failed. If that fails again, it is a new letter."""
    row = _take(connection, workspace_id, letter_id)
    envelope = _opened(row.envelope)
    if obstacle := _obstacle(row.topic, envelope):
        raise Conflict(f"{obstacle.en} It can only be discarded.", f"{obstacle.zh}只能丢弃。", code="not_replayable")
    # Two services may have failed on one message, and the outbox holds an id once.
    envelope.id, envelope.topic, envelope.only_for = new_id("msg"), row.topic, row.service
    sent = {"id": envelope.id, "envelope": envelope.SerializeToString(), "created_at": datetime.now(UTC)}
    connection.execute(insert(outbox), sent)


def discard(connection: Connection, workspace_id: str | None, letter_id: str) -> None:
    row = _take(connection, workspace_id, letter_id)
    log.info("The dead letter %s, for %s on %s, is discarded", row.id, row.service, row.topic)


def _take(connection: Connection, workspace_id: str | None, letter_id: str) -> Row[Any]:
    statement = delete(dead_letters).where(dead_letters.c.id == letter_id, *_visible(workspace_id))
    return _found(connection.execute(statement.returning(dead_letters)).first())


def _found(row: Row[Any] | None) -> Row[Any]:
    if row is None:
        raise NotFound("There is no such dead letter.", "没有这条死信。")
    return row


def _visible(workspace_id: str | None) -> list[ColumnElement[bool]]:
    return [] if workspace_id is None else [dead_letters.c.workspace_id == workspace_id]


def _describe(row: Row[Any], workspace_id: str | None) -> DeadLetter:
    envelope, error = _opened(row.envelope), row.reason.partition("(")[0]
    may_quote = row.topic.startswith(CHAT_TOPICS) or (workspace_id is not None and error not in _REFUSALS)
    name = error if error.isidentifier() else "Error"
    return DeadLetter(
        id=row.id,
        workspace_id=row.workspace_id,
        service=row.service,
        topic=row.topic,
        message=_type_of(envelope) or None,
        references=_references(envelope),
        reason=name if may_quote else row.reason[:REASON_CHARACTERS],
        obstacle=_obstacle(row.topic, envelope),
        created_at=row.created_at,
    )


def _opened(body: bytes) -> Envelope:
    try:
        return Envelope.FromString(body)
    except DecodeError:
        return Envelope()


def _type_of(envelope: Envelope) -> str:
    return envelope.body.type_url.rpartition(".")[2]


def _references(envelope: Envelope) -> dict[str, str]:
    try:
        message = _WITH_REFERENCES[_type_of(envelope)].FromString(envelope.body.value)
    except (KeyError, DecodeError):
        return {}
    return {name: value for name in _REFERENCES if (value := getattr(message, name, ""))}


def _obstacle(topic: str, envelope: Envelope) -> Text | None:
    if not _type_of(envelope):
        return _UNREADABLE
    if topic.startswith(CHAT_TOPICS) and _type_of(envelope) != "TurnFinished":
        return _TURN_IS_OVER
    return _READ_OUTSIDE if topic.startswith(LATEST_TOPICS) else None

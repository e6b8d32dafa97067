"""A workspace's notices, and which of them each member has read."""

import re
from datetime import datetime

from sqlalchemy import Connection, Exists, exists, func, select

from adsteward.db.database import insert_all_new, insert_new
from adsteward.errors import Invalid, NotFound
from adsteward.identity import Caller
from adsteward.ids import digest, new_id
from adsteward.schemas import Page, PageRequest
from adsteward.telemetry import tracing
from adsteward.wire.v1 import envelope_pb2
from adsteward.wire.v1.notifications_pb2 import (
    NOTICE_KIND_ALERT,
    NOTICE_KIND_APPROVAL,
    NOTICE_KIND_LEAD,
    NOTICE_KIND_REPORT,
    Notify,
)
from adsteward_gateway.queries import get_workspace
from adsteward_notifications.tables import notices, reads
from adsteward_notifications.types import Notice, NoticeKind

MAX_TITLE = 500
MAX_BODY = 20_000

KIND_OF = {
    NOTICE_KIND_ALERT: NoticeKind.ALERT,
    NOTICE_KIND_REPORT: NoticeKind.REPORT,
    NOTICE_KIND_APPROVAL: NoticeKind.APPROVAL,
    NOTICE_KIND_LEAD: NoticeKind.LEAD,
}
# A browser takes `//host` and `/\host` for another site.
_CONSOLE_PATH = re.compile(r"/(?!/)[^\s\\]*")


def store(connection: Connection, command: Notify, now: datetime) -> str | None:
    """Returns the new notice's id, or None if its key has been seen."""
    path = command.path or "/notices"
    if not (command.key and command.kind in KIND_OF and _CONSOLE_PATH.fullmatch(path)):
        raise Invalid("A notice needs a key, a kind and a path in the console.", "通知需要有键、类型和控制台内的路径。")
    notice_id = new_id("ntc")
    is_new = insert_new(
        connection,
        notices,
        id=notice_id,
        workspace_id=command.workspace_id,
        key_digest=digest(command.key),
        kind=KIND_OF[command.kind],
        title=_cut(command.title, MAX_TITLE),
        body=_cut(command.body, MAX_BODY),
        path=path,
        simulated=get_workspace(connection, command.workspace_id).demo,
        created_at=now,
        traceparent=tracing.traceparent(),
    )
    return notice_id if is_new else None


def list_notices(connection: Connection, caller: Caller, page: PageRequest) -> Page[Notice]:
    statement = select(notices, _read_by(caller).label("read")).where(notices.c.workspace_id == caller.workspace.id)
    if page.cursor:
        statement = statement.where(notices.c.id < page.cursor)
    rows = connection.execute(statement.order_by(notices.c.id.desc()).limit(page.limit + 1)).mappings()
    return Page[Notice].of([Notice.model_validate(dict(row)) for row in rows], page, lambda notice: notice.id)


def count_unread(connection: Connection, caller: Caller) -> int:
    unread = select(func.count()).where(notices.c.workspace_id == caller.workspace.id, ~_read_by(caller))
    return connection.execute(unread).scalar_one()


def mark_read(connection: Connection, caller: Caller, notice_id: str, and_earlier: bool) -> None:
    own = select(notices.c.id).where(notices.c.workspace_id == caller.workspace.id)
    if not connection.scalar(own.where(notices.c.id == notice_id)):
        raise NotFound("There is no such notice.", "没有这条通知。")
    earlier = connection.scalars(own.where(notices.c.id < notice_id, ~_read_by(caller))) if and_earlier else ()
    rows = [{"notice_id": each, "user_id": caller.user_id} for each in sorted([*earlier, notice_id])]
    insert_all_new(connection, reads, rows)


def _read_by(caller: Caller) -> Exists:
    return exists().where(reads.c.notice_id == notices.c.id, reads.c.user_id == caller.user_id)


def _cut(text: envelope_pb2.Text, length: int) -> dict[str, str]:
    wordings = {"en": text.en, "zh": text.zh}
    return {language: each[: length - 1] + "…" if len(each) > length else each for language, each in wordings.items()}

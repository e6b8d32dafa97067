from datetime import UTC, datetime

from adsteward.bus.envelopes import wrap
from adsteward.bus.tables import dead_letters
from adsteward.db.database import insert_new
from adsteward.wire.v1.notifications_pb2 import NOTICE_KIND_ALERT, Notify
from tests.support.api import new_id


def notice(workspace, title):
    text = {"en": title, "zh": title}
    return Notify(
        workspace_id=workspace.workspace_id, key=title, kind=NOTICE_KIND_ALERT, title=text, body=text, path="/"
    )


async def bury(product, message, service="shop", reason="ValueError('my diary says')"):
    """The id of a dead letter, as if `service` had failed on the message."""
    envelope, letter_id = wrap(message), new_id().replace("-", "")
    letter = {"workspace_id": envelope.workspace_id, "topic": envelope.topic, "envelope": envelope.SerializeToString()}
    letter |= {"id": letter_id, "service": service, "reason": reason, "created_at": datetime.now(UTC)}
    await product.runtime.db.write(insert_new, dead_letters, **letter)
    return letter_id

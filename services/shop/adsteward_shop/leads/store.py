"""Changing and erasing a lead. What the figures must hear of it commits with it."""

from decimal import Decimal

from sqlalchemy import Connection, RowMapping, delete, select, update

from adsteward.db.database import lock
from adsteward.errors import Invalid
from adsteward.ids import new_id
from adsteward.money import Money, minor_unit
from adsteward.runtime import Runtime
from adsteward.wire.v1.erasure_pb2 import ErasureRequested
from adsteward.wire.v1.leads_pb2 import LeadRestated
from adsteward_shop.leads.queries import get_row, private_of
from adsteward_shop.leads.tables import VISITOR, lead_keys, leads
from adsteward_shop.leads.types import LeadChange, Status
from adsteward_shop.needs.keeping import forget_visitor


def change(connection: Connection, runtime: Runtime, workspace_id: str, lead_id: str, wanted: LeadChange) -> None:
    lock(connection, f"leads:{workspace_id}")
    row = get_row(connection, workspace_id, lead_id)
    status = wanted.status or row["status"]
    value = _value(row, status, wanted.value)
    values = {"status": status, "value": value, "revision": row["revision"] + 1, "updated_at": runtime.now()}
    if wanted.notes is not None:
        private = private_of(runtime.vault, row).model_copy(update={"notes": wanted.notes})
        values["private"] = runtime.vault.seal(private.model_dump_json())
    connection.execute(update(leads).where(leads.c.id == lead_id).values(values))
    if value != row["value"]:
        restate(connection, runtime, get_row(connection, workspace_id, lead_id))


def erase(connection: Connection, runtime: Runtime, workspace_id: str, lead_id: str) -> None:
    """With the buyer's needs, and an order to erase their chats."""
    lock(connection, f"leads:{workspace_id}")
    row = get_row(connection, workspace_id, lead_id)
    visitors = select(lead_keys.c.key).where(lead_keys.c.lead_id == lead_id, lead_keys.c.kind == VISITOR)
    for visitor_id in connection.scalars(visitors).all():
        forget_visitor(connection, workspace_id, visitor_id)
        erasure = ErasureRequested(
            workspace_id=workspace_id,
            user_id=visitor_id,
            erasure_id=new_id("era"),
            chats=True,
            requested_at=runtime.now(),
        )
        runtime.outbox.add(connection, erasure)
    connection.execute(delete(leads).where(leads.c.id == lead_id))
    restate(connection, runtime, row, deleted=True)


def restate(connection: Connection, runtime: Runtime, row: RowMapping, *, deleted: bool = False) -> None:
    message = LeadRestated(
        **{name: row[name] for name in ("workspace_id", "campaign_id", "ad_group_id", "creative_id", "device")},
        lead_id=row["id"],
        revision=row["revision"] + deleted,
        deleted=deleted,
        date=row["visit_date"].isoformat(),
        hour=row["visit_hour"],
        won_value=None if deleted or row["value"] is None else f"{row['value']:f}",
        currency=row["currency"],
    )
    runtime.outbox.add(connection, message)


def _value(row: RowMapping, status: Status, given: Decimal | None) -> Decimal | None:
    if status != "won":
        if given is not None:
            raise Invalid("Only a won lead has a value.", "只有已成交的线索才有成交金额。")
        return None
    if (value := row["value"] if given is None else given) is None:
        raise Invalid("Give the value that it was won for.", "请填写成交金额。")
    currency = row["currency"]
    if (rounded := Money(value, currency).rounded()) != value:
        unit = minor_unit(currency)
        raise Invalid(f"The smallest amount in {currency} is {unit}.", f"{currency} 的最小单位是 {unit}。")
    return abs(rounded)

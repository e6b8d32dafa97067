"""From a buyer's form to a lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, RowMapping, delete, insert, select, update

from adsteward.db.database import insert_all_new, lock
from adsteward.identity import Caller
from adsteward.ids import new_id
from adsteward.runtime import Runtime
from adsteward.text import Language, Text, lines
from adsteward.wire.v1 import envelope_pb2
from adsteward.wire.v1.notifications_pb2 import NOTICE_KIND_LEAD, Notify
from adsteward_campaigns.queries import Campaign, get_campaign
from adsteward_memory.queries import ChatKey, recent_turns
from adsteward_shop.catalog.queries import Product, find_products
from adsteward_shop.leads.contacts import contact_of
from adsteward_shop.leads.queries import get_row, private_of
from adsteward_shop.leads.store import restate
from adsteward_shop.leads.tables import VISITOR, lead_keys, leads
from adsteward_shop.leads.types import MAX_MESSAGE, MOST_PRODUCTS, OPEN, Contact, Device, LeadForm, LeadNeed, Private
from adsteward_shop.needs.queries import latest_need
from adsteward_shop.storefront.access import no_visitor
from adsteward_shop.storefront.queries import Visit, current_visit

PRODUCTS_IN_A_NOTICE = 3


@dataclass(frozen=True)
class Enquiry:
    visitor: Caller
    visit: Visit
    contact: Contact
    message: str
    product_ids: Sequence[str]
    language: Language
    device: Device | None
    sent_at: datetime


async def take(runtime: Runtime, visitor: Caller, form: LeadForm, language: Language, device: Device | None) -> None:
    contact = contact_of(form)
    if not (visit := await runtime.db.read(current_visit, visitor)):
        raise no_visitor()
    chat = ChatKey(visitor.workspace.id, visitor.user_id, form.thread_id or "")
    turns = await recent_turns(runtime, chat) if form.thread_id else []
    shown = [*form.product_ids, *(product.id for turn in reversed(turns) for product in turn.products)]
    spoken = turns[-1].language if turns else language
    enquiry = Enquiry(visitor, visit, contact, form.message, shown, spoken, device, runtime.now())
    await runtime.db.write(keep, runtime, enquiry)


def keep(connection: Connection, runtime: Runtime, enquiry: Enquiry, *, notify: bool = True) -> str:
    """A visitor who has an open lead, or one from this visit, gets no second one.

    Contact details never lead to another visitor's lead: anyone may know a phone number.
    """
    workspace_id = enquiry.visitor.workspace.id
    lock(connection, f"leads:{workspace_id}")
    products = [each for each in find_products(connection, workspace_id, enquiry.product_ids) if each.public]
    own = (
        select(leads)
        .join(lead_keys, lead_keys.c.lead_id == leads.c.id)
        .where(
            lead_keys.c.key == enquiry.visitor.user_id,
            leads.c.visitor_id == enquiry.visitor.user_id,
            leads.c.status.in_(OPEN) | (leads.c.visit_id == enquiry.visit.id),
        )
    )
    if row := connection.execute(own.order_by(leads.c.id.desc()).limit(1)).mappings().first():
        _add_to(connection, runtime, row, enquiry, products)
    else:
        row = _open(connection, runtime, enquiry, products, notify)
    _note_keys(connection, runtime, get_row(connection, workspace_id, row["id"]))
    return str(row["id"])


def _note_keys(connection: Connection, runtime: Runtime, row: RowMapping) -> None:
    """A detail that the buyer has corrected no longer counts as theirs."""
    keys = {VISITOR: row["visitor_id"]} | {
        kind: runtime.vault.fingerprint(f"lead:{row['workspace_id']}:{kind}:{detail.casefold()}")
        for kind, detail in private_of(runtime.vault, row).contact.ways.items()
    }
    connection.execute(delete(lead_keys).where(lead_keys.c.lead_id == row["id"], lead_keys.c.kind != VISITOR))
    insert_all_new(connection, lead_keys, [{"lead_id": row["id"], "kind": k, "key": key} for k, key in keys.items()])


def _open(
    connection: Connection, runtime: Runtime, enquiry: Enquiry, products: Sequence[Product], notify: bool
) -> RowMapping:
    workspace, visit, lead_id = enquiry.visitor.workspace, enquiry.visit, new_id("lead")
    campaign = get_campaign(connection, workspace.id, visit.campaign_id) if visit.campaign_id else None
    began = visit.started_at.astimezone(ZoneInfo(workspace.timezone))
    connection.execute(
        insert(leads).values(
            **visit.model_dump(exclude={"id", "started_at"}),
            id=lead_id,
            revision=1,
            status="new",
            currency=campaign.currency if campaign else workspace.currency,
            private=runtime.vault.seal(Private(contact=enquiry.contact, message=enquiry.message).model_dump_json()),
            language=enquiry.language,
            need=_need_of(connection, enquiry.visitor),
            product_ids=[each.id for each in products[:MOST_PRODUCTS]],
            visit_id=visit.id,
            visit_date=began.date(),
            visit_hour=began.hour,
            device=enquiry.device,
            created_at=enquiry.sent_at,
            updated_at=enquiry.sent_at,
        )
    )
    row = get_row(connection, workspace.id, lead_id)
    restate(connection, runtime, row)
    if notify:
        runtime.outbox.add(connection, _notice(workspace.id, lead_id, campaign, products))
    return row


def _add_to(
    connection: Connection, runtime: Runtime, row: RowMapping, enquiry: Enquiry, products: Sequence[Product]
) -> None:
    private = private_of(runtime.vault, row)
    private.contact = Contact(**private.contact.ways | enquiry.contact.ways, name=enquiry.contact.name)
    if enquiry.message not in private.message:
        private.message = f"{private.message}\n\n{enquiry.message}".strip()[: 5 * MAX_MESSAGE]
    product_ids = dict.fromkeys([*(each.id for each in products), *row["product_ids"]])
    connection.execute(
        update(leads)
        .where(leads.c.id == row["id"])
        .values(
            private=runtime.vault.seal(private.model_dump_json()),
            need=_need_of(connection, enquiry.visitor) or row["need"],
            product_ids=list(product_ids)[:MOST_PRODUCTS],
            updated_at=enquiry.sent_at,
        )
    )


def _need_of(connection: Connection, visitor: Caller) -> dict[str, object] | None:
    if not (latest := latest_need(connection, visitor)):
        return None
    label, budget, currency = latest
    return LeadNeed(label=label, budget=budget, currency=currency).model_dump(mode="json")


def _notice(workspace_id: str, lead_id: str, campaign: Campaign | None, products: Sequence[Product]) -> Notify:
    """It leaves for channels that a deletion can't reach, so it holds nothing that the buyer wrote."""
    parts = [Text("A buyer has asked to be contacted.", "有买家留下了联系方式。")]
    if campaign:
        parts.append(Text(f"Campaign: {campaign.label}", f"投放计划：{campaign.label}"))
    if titles := [each.title for each in products[:PRODUCTS_IN_A_NOTICE]]:
        parts.append(Text(f"Products: {', '.join(titles)}", f"商品：{'、'.join(titles)}"))
    body = lines(parts)
    return Notify(
        workspace_id=workspace_id,
        key=f"lead:{lead_id}",
        kind=NOTICE_KIND_LEAD,
        title=envelope_pb2.Text(en="New lead", zh="新线索"),
        body=envelope_pb2.Text(en=body.en, zh=body.zh),
        path=f"/leads/{lead_id}",
    )

from collections.abc import Sequence

from sqlalchemy import Connection, RowMapping, func, select

from adsteward.errors import NotFound
from adsteward.identity import Caller, Role
from adsteward.schemas import Page, PageRequest
from adsteward.vault import Vault
from adsteward_campaigns.queries import list_campaigns
from adsteward_shop.catalog.queries import Product, find_products
from adsteward_shop.leads.tables import VISITOR, lead_keys, leads
from adsteward_shop.leads.types import Lead, LeadFilter, LeadProduct, Private

MOST_WITH_SAME_CONTACT = 5


def get_row(connection: Connection, workspace_id: str, lead_id: str) -> RowMapping:
    statement = select(leads).where(leads.c.workspace_id == workspace_id, leads.c.id == lead_id)
    if row := connection.execute(statement).mappings().first():
        return row
    raise NotFound("There is no such lead. It may have been deleted.", "没有这条线索，可能已被删除。")


def get_lead(connection: Connection, vault: Vault, caller: Caller, lead_id: str) -> Lead:
    return _shown(connection, vault, caller, [get_row(connection, caller.workspace.id, lead_id)])[0]


def list_leads(
    connection: Connection, vault: Vault, caller: Caller, wanted: LeadFilter, page: PageRequest
) -> Page[Lead]:
    """The latest first."""
    statement = select(leads).where(
        leads.c.workspace_id == caller.workspace.id,
        *([leads.c.status == wanted.status] if wanted.status else []),
        *([leads.c.campaign_id == wanted.campaign_id] if wanted.campaign_id else []),
        *([leads.c.visit_date >= wanted.start_date] if wanted.start_date else []),
        *([leads.c.visit_date <= wanted.end_date] if wanted.end_date else []),
        *([leads.c.id < page.cursor] if page.cursor else []),
    )
    rows = connection.execute(statement.order_by(leads.c.id.desc()).limit(page.limit + 1)).mappings().all()
    return Page[Lead].of(_shown(connection, vault, caller, rows), page, lambda lead: lead.id)


def private_of(vault: Vault, row: RowMapping) -> Private:
    return Private.model_validate_json(vault.open(row["private"]))


def _product(product: Product) -> LeadProduct:
    varies = any(each.price not in (None, product.price) for each in product.variants)
    available = product.public and product.availability != "sold_out"
    return LeadProduct.model_validate(dict(product) | {"price_varies": varies, "available": available})


def _with_same_contact(connection: Connection, lead_ids: Sequence[str]) -> dict[str, list[str]]:
    """A contact detail's key is made with its workspace, so it matches in no other."""
    own = select(lead_keys).where(lead_keys.c.lead_id.in_(lead_ids), lead_keys.c.kind != VISITOR).subquery()
    place = func.row_number().over(partition_by=lead_keys.c.key, order_by=lead_keys.c.lead_id.desc())
    others = select(lead_keys, place.label("place")).where(lead_keys.c.key.in_(select(own.c.key))).subquery()
    pairs = (
        select(own.c.lead_id, others.c.lead_id)
        .join(others, others.c.key == own.c.key)
        .where(others.c.lead_id != own.c.lead_id, others.c.place <= MOST_WITH_SAME_CONTACT + 1)
        .distinct()
        .order_by(others.c.lead_id.desc())
    )
    found: dict[str, list[str]] = {lead_id: [] for lead_id in lead_ids}
    for lead_id, other_id in connection.execute(pairs):
        found[lead_id].append(other_id)
    return {lead_id: ids[:MOST_WITH_SAME_CONTACT] for lead_id, ids in found.items()}


def _shown(connection: Connection, vault: Vault, caller: Caller, rows: Sequence[RowMapping]) -> list[Lead]:
    workspace = caller.workspace
    names = {each.id: each.name for each in list_campaigns(connection, workspace.id)}
    product_ids = list({id_ for row in rows for id_ in row["product_ids"]})
    products = {each.id: _product(each) for each in find_products(connection, workspace.id, product_ids)}
    same_contact = _with_same_contact(connection, [row["id"] for row in rows])
    return [
        Lead.model_validate(
            {
                **row,
                "private": private_of(vault, row) if caller.role.covers(Role.OPERATOR) else None,
                "same_contact": same_contact[row["id"]],
                "products": [products[id_] for id_ in row["product_ids"] if id_ in products],
                "campaign_name": names.get(row["campaign_id"]),
                "simulated": workspace.demo,
            }
        )
        for row in rows
    ]

from sqlalchemy import JSON, Column, Date, ForeignKey, Index, Integer, String, Table

from adsteward.db.schema import Amount, Moment, metadata

leads = Table(
    "leads",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("value", Amount),
    Column("currency", String, nullable=False),
    # The contact details, the buyer's message and the staff's notes, sealed.
    Column("private", String, nullable=False),
    Column("language", String, nullable=False),
    Column("need", JSON),
    Column("product_ids", JSON, nullable=False),
    # Copied from the visit, which is not kept as long.
    Column("visitor_id", String, nullable=False),
    Column("visit_id", String, nullable=False),
    Column("visit_date", Date, nullable=False),
    Column("visit_hour", Integer, nullable=False),
    Column("device", String),
    Column("campaign_id", String),
    Column("ad_group_id", String),
    Column("creative_id", String),
    Column("utm", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Index(None, "workspace_id", "id"),
)

VISITOR = "visitor"
"""The kind of key that is a visitor's id."""

# The visitors who wrote in a lead, and a keyed hash of each way to reach its buyer.
lead_keys = Table(
    "lead_keys",
    metadata,
    Column("lead_id", String, ForeignKey("leads.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", String, primary_key=True),
    Column("key", String, primary_key=True, index=True),
)

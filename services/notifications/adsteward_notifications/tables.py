from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, String, Table, UniqueConstraint

from adsteward.db.schema import Moment, metadata

notices = Table(
    "notices",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("key_digest", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("title", JSON, nullable=False),
    Column("body", JSON, nullable=False),
    Column("path", String, nullable=False),
    Column("simulated", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False, index=True),
    Column("traceparent", String),
    UniqueConstraint("workspace_id", "key_digest"),
    Index(None, "workspace_id", "id"),
)

reads = Table(
    "notice_reads",
    metadata,
    Column("notice_id", ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
    Column("user_id", String, primary_key=True),
)

attachments = Table(
    "notice_attachments",
    metadata,
    Column("notice_id", ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("created_at", Moment, nullable=False, index=True),
    Column("language", String, nullable=False),
    Column("file_name", String, nullable=False),
    Column("media_type", String, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

channels = Table(
    "notice_channels",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False, index=True),
    Column("name", String, nullable=False),
    Column("language", String, nullable=False),
    Column("kinds", JSON, nullable=False),
    Column("paused", Boolean, nullable=False),
    # The part that owners may see again, and the whole of it with its secrets.
    Column("destination", JSON, nullable=False),
    Column("sealed_destination", String, nullable=False),
    # Nothing is sent before this: a replica holds the channel, or its vendor's rate needs a pause.
    Column("free_at", Moment, nullable=False),
    Column("last_sent_at", Moment),
    Column("last_error", JSON(none_as_null=True)),
    Column("last_error_at", Moment),
)

deliveries = Table(
    "notice_deliveries",
    metadata,
    Column("channel_id", ForeignKey("notice_channels.id", ondelete="CASCADE"), primary_key=True),
    Column("notice_id", ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("status", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    # When to try next. Null once it is no longer waiting.
    Column("due_at", Moment, index=True),
    Column("error", JSON(none_as_null=True)),
)

from sqlalchemy import JSON, Boolean, Column, ForeignKeyConstraint, Index, Integer, String, Table, UniqueConstraint

from adsteward.db.schema import Moment, metadata

# A chat's id is the client's thread id, so it is unique only for one user in one workspace.
chats = Table(
    "chats",
    metadata,
    Column("workspace_id", String, primary_key=True),
    Column("user_id", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("title", String, nullable=False),
    Column("pinned", Boolean, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("skills", JSON, nullable=False),
    Column("updated_at", Moment, nullable=False),
    # No turn that was asked after this has been erased, so storing one needs no look at the erasures.
    Column("intact_since", Moment, nullable=False),
    # When to index it and extract memories from it. Null once that is done.
    Column("idle_at", Moment, index=True),
    # When to delete it. Only a visitor's chat has this.
    Column("expires_at", Moment, index=True),
)

# Turns away the turns that were still under way when their chat was deleted.
deleted_chats = Table(
    "deleted_chats",
    metadata,
    Column("workspace_id", String, primary_key=True),
    Column("user_id", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("deleted_at", Moment, primary_key=True),
)

turns = Table(
    "turns",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("user_id", String, nullable=False),
    Column("chat_id", String, nullable=False),
    Column("position", String, nullable=False),
    Column("record", JSON, nullable=False),
    Column("log", JSON, nullable=False),
    Column("to_extract", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    ForeignKeyConstraint(
        ["workspace_id", "user_id", "chat_id"], ["chats.workspace_id", "chats.user_id", "chats.id"], ondelete="CASCADE"
    ),
    Index(None, "workspace_id", "user_id", "chat_id", "position"),
)

memories = Table(
    "memories",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("user_id", String, nullable=False),
    Column("number", Integer, nullable=False),
    Column("topic", String, nullable=False),
    Column("text", String, nullable=False),
    Column("origin", String, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
    UniqueConstraint("workspace_id", "user_id", "number"),
    Index(None, "workspace_id", "user_id", "topic"),
)

documents = Table(
    "documents",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("name", String, nullable=False),
    Column("type", String, nullable=False),
    Column("public", Boolean, nullable=False),
    Column("size", Integer, nullable=False),
    Column("passages", Integer, nullable=False),
    Column("uploaded_by", String, nullable=False),
    Column("uploaded_at", Moment, nullable=False),
    Column("text", String, nullable=False),
    UniqueConstraint("workspace_id", "name"),
)

erasures = Table(
    "erasures",
    metadata,
    Column("id", String, primary_key=True),
    Column("workspace_id", String, nullable=False),
    Column("user_id", String, nullable=False),
    Column("memories", Boolean, nullable=False),
    Column("chats", Boolean, nullable=False),
    Column("requested_at", Moment, nullable=False),
    Column("completed_at", Moment, index=True),
    Index(None, "workspace_id", "user_id", "requested_at"),
)

"""Making restored records safe to start on.

The installation went on after its backup. Whatever was open then may since have been done, refused or revoked, and the
records can't tell which. So nothing that could spend money, or let someone in, goes on until a person says so again.
"""

from collections import Counter
from contextlib import suppress
from datetime import datetime

from google.protobuf.message import DecodeError
from sqlalchemy import Connection, Table, delete, select, update

from adsteward.bus.tables import dead_letters, outbox
from adsteward.runtime import Runtime
from adsteward.search.tables import NOT_INDEXED, passages
from adsteward.wire.v1.bidding_pb2 import BidsChanged
from adsteward.wire.v1.changes_pb2 import ChangeApproved, ChangeExecuted, ProposeChanges
from adsteward.wire.v1.envelope_pb2 import Envelope
from adsteward.wire.v1.turns_pb2 import CallTools, RunTurn, UnderstandTurn
from adsteward_approval import restoring
from adsteward_approval.ledger import Ledger
from adsteward_campaigns.execution.tables import executions
from adsteward_campaigns.tables import ad_accounts
from adsteward_gateway.credentials import Kind
from adsteward_gateway.tables import credentials, invitations, sign_in_codes, workspaces
from adsteward_performance.tables import ingest_keys

# Each leads to a change: a result does by scheduling its revert. The other messages only record or tell what happened.
_ORDERS = {
    message.DESCRIPTOR.full_name
    for message in (ChangeApproved, ChangeExecuted, ProposeChanges, BidsChanged, UnderstandTurn, RunTurn, CallTools)
}


def settle(
    connection: Connection, runtime: Runtime, backed_up_at: datetime, keep_tokens: bool
) -> tuple[Counter[str], list[str]]:
    """Says how many of what it ended, and warns of each workspace that it left unprotected."""
    ended, warnings = Counter[str](), []
    ended["waiting orders dropped"] = _drop_orders(connection, outbox) + _drop_orders(connection, dead_letters)
    # A worker would find its approval stopped, and report that nothing was changed.
    connection.execute(update(executions).where(executions.c.due_at.is_not(None)).values(due_at=None))
    for workspace_id in connection.scalars(select(workspaces.c.id)).all():
        writing = update(ad_accounts).where(ad_accounts.c.workspace_id == workspace_id, ad_accounts.c.writes_enabled)
        accounts = connection.execute(
            writing.values(writes_enabled=False).returning(ad_accounts.c.id, ad_accounts.c.name)
        )
        names = {account.id: account.name for account in accounts}
        ended["ad accounts made read-only"] += len(names)
        ledger = Ledger(runtime, connection, workspace_id)
        ended += (here := restoring.settle(ledger, runtime, backed_up_at, names))
        if here[restoring.STOP_LOSSES]:
            warnings.append(
                f"No stop-loss protects {ledger.workspace.name} ({workspace_id}) now, and its ads go on spending. "
                "Tell its owners to allow changes on their ad accounts, and to request each stop-loss again."
            )
    connection.execute(delete(credentials).where(credentials.c.kind != Kind.TOKEN))
    connection.execute(delete(sign_in_codes))
    ended["invitations withdrawn"] = connection.execute(delete(invitations)).rowcount
    if not keep_tokens:
        ended["API tokens revoked"] = connection.execute(delete(credentials)).rowcount
        in_use = update(ingest_keys).where(ingest_keys.c.revoked_at.is_(None))
        ended["ingest keys revoked"] = connection.execute(in_use.values(revoked_at=runtime.now())).rowcount
    connection.execute(update(passages).values(indexed=NOT_INDEXED))  # they keep their vectors
    return +ended, warnings


def _drop_orders(connection: Connection, table: Table) -> int:
    orders = []
    for row in connection.execute(select(table.c.id, table.c.envelope).execution_options(yield_per=10)):
        with suppress(DecodeError):
            if Envelope.FromString(row.envelope).body.TypeName() in _ORDERS:
                orders.append(row.id)
    for order in orders:
        connection.execute(delete(table).where(table.c.id == order))
    return len(orders)

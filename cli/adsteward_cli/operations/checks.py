"""What the doctor reads in the records."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from pydantic import ValidationError
from sqlalchemy import Connection, select

from adsteward.errors import Unavailable
from adsteward.telemetry.backlogs import letters_by_group, unsent
from adsteward.vault import Vault
from adsteward_approval.audit.chain import Verdict
from adsteward_approval.audit.tables import audit_log
from adsteward_approval.audit.types import AuditEntry
from adsteward_approval.oa.tables import oa_connections
from adsteward_approval.tables import approvals
from adsteward_approval.types import Status
from adsteward_campaigns.tables import platform_logins
from adsteward_cli.operations.findings import Finding, failure, ok, warning
from adsteward_notifications.tables import channels
from adsteward_shop.leads.tables import leads
from adsteward_shop.prices.tables import price_sources

LATE = timedelta(minutes=1)
LONGEST_EXECUTION = timedelta(minutes=40)
"""Beyond the half hour that a busy platform is given, and the wait for its last write."""
UNKNOWN_IS_NEWS_FOR = timedelta(days=7)
NAMED = 5

SEALED = {
    "ad platform logins": platform_logins.c.sealed,
    "OA connections": oa_connections.c.sealed_settings,
    "notice channels": channels.c.sealed_destination,
    "price sources": price_sources.c.sealed,
    "leads": leads.c.private,
}


def check_secrets(connection: Connection, key: str | None) -> Finding:
    vault, shut, total = Vault(key or ""), Counter[str](), 0
    for name, column in SEALED.items():
        for sealed in connection.scalars(select(column).where(column != "").execution_options(yield_per=500)):
            total += 1
            try:
                vault.open(sealed)
            except Unavailable:
                shut[name] += 1
    remedy = "Put back the ADSTEWARD_SECRET_KEY or secret.key that sealed them, or else enter or delete each of them."
    if shut:
        problem = "The key does not open some stored secrets" if key else "There is no key for the stored secrets"
        return failure("secret key", f"{problem} ({_listed(shut)}).", remedy)
    if key and len(key) < 32:
        remedy = "Keep it, since stored secrets need it. For a new installation use `openssl rand -hex 32`."
        return warning("secret key", "The key has fewer than 32 characters.", remedy)
    return ok("secret key", f"It opens every stored secret ({total:,})." if key else "The next start makes one.")


def check_outbox(connection: Connection, now: datetime, stopped: bool) -> Finding:
    count, oldest = unsent(connection)
    if stopped and count:
        return ok("outbox", f"Messages that wait for the next start: {count:,}.")
    if oldest and oldest < now - LATE:
        detail = f"Unsent messages: {count:,}, the oldest since {oldest:%Y-%m-%d %H:%M} UTC."
        return failure("outbox", detail, "Start the services and the bus. The messages are then sent by themselves.")
    return ok("outbox", "No message is late.")


def check_dead_letters(connection: Connection) -> Finding:
    if counts := letters_by_group(connection):
        detail = f"Messages were not handled ({_listed(counts)})."
        return warning("dead letters", detail, "See `adsteward dead-letters list`, then replay or discard them.")
    return ok("dead letters", "There are none.")


def check_approvals(connection: Connection, now: datetime, stopped: bool) -> Iterator[Finding]:
    status, since = approvals.c.status, approvals.c.updated_at
    start = "Start `adsteward up`." if stopped else "Start the approval service, or read its log."
    troubles = [
        (approvals.c.due_at < now - LATE, warning if stopped else failure, "Past their next step", start),
        (
            (status == Status.EXECUTING) & (since < now - LONGEST_EXECUTION),
            warning if stopped else failure,
            "Executing for over 40 minutes",
            start if stopped else "Check that the campaigns, bidding, shop and tool_executor services are running.",
        ),
        (
            (status == Status.UNKNOWN) & (since > now - UNKNOWN_IS_NEWS_FOR),
            warning,
            "Of unknown outcome in the last week",
            "Check on the platform whether each took effect. `adsteward approvals show ID` has the changes.",
        ),
    ]
    found = False
    for condition, level, what, remedy in troubles:
        if ids := connection.scalars(select(approvals.c.id).where(condition).order_by(approvals.c.id)).all():
            found = True
            more = f" and {len(ids) - NAMED:,} more" if len(ids) > NAMED else ""
            yield level("approvals", f"{what}: {', '.join(ids[:NAMED])}{more}.", remedy)
    if not found:
        yield ok("approvals", "None is stuck.")


def check_audit(connection: Connection) -> Finding:
    if broken := broken_chains(connection):
        places = ", ".join(f"{workspace_id} at entry {number:,}" for workspace_id, number in broken.items())
        remedy = "Someone changed the database directly. Compare with an earlier export or backup, and find out who."
        return failure("audit chain", f"It breaks in {places}.", remedy)
    return ok("audit chain", "Every workspace's chain is sound.")


def broken_chains(connection: Connection) -> dict[str, int]:
    """By workspace, the first entry that is missing, altered or out of place."""
    verdicts: dict[str, Verdict] = {}
    entries = select(audit_log).order_by(audit_log.c.workspace_id, audit_log.c.number)
    for row in connection.execute(entries.execution_options(yield_per=200)).mappings():
        try:
            entry = AuditEntry.model_validate(dict(row)).model_dump(mode="json")
        except ValidationError:
            entry = {}
        verdicts.setdefault(row["workspace_id"], Verdict()).add(entry)
    return {workspace_id: verdict.entries + 1 for workspace_id, verdict in verdicts.items() if verdict.broken}


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())

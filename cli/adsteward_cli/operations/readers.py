"""Which services are running, as Kafka sees them."""

from collections.abc import Collection

from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.settings import Settings
from adsteward_cli.operations.findings import Finding, failure, ok
from adsteward_cli.wiring import HANDLERS


async def live_groups(settings: Settings) -> set[str]:
    """The names of the consumer groups that have a member."""
    async with KafkaCluster(settings).admin() as admin:
        ids = [group_id for group_id, *_ in await admin.list_consumer_groups() if group_id.startswith("adsteward.")]
        # One in each request, since aiokafka misreads a reply that describes several.
        replies = [reply for group_id in ids for reply in await admin.describe_consumer_groups([group_id])]
    groups = (group for reply in replies for group in reply.to_object()["groups"])
    return {group["group"].rpartition(".")[2] for group in groups if group["members"]}


def check_services(groups: Collection[str]) -> Finding:
    """Each service but the gateway reads a topic under its own name."""
    if missing := [name for name in HANDLERS if name not in groups]:
        remedy = "Start each, or read its log. Its messages wait for it."
        return failure("services", f"These are not running: {', '.join(missing)}.", remedy)
    return ok("services", f"All {len(HANDLERS)} that read Kafka are running.")

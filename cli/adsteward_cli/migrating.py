"""What each service would otherwise do to the stores when it first needs them. All of it is safe to repeat."""

from contextlib import closing

import click

from adsteward.bus.envelopes import bus_topics
from adsteward.db.database import Database
from adsteward.settings import Settings
from adsteward.warehouse import Warehouse
from adsteward_performance.orders.tables import ORDERS_SCHEMA
from adsteward_performance.tables import WAREHOUSE_SCHEMA

SCHEMAS = (WAREHOUSE_SCHEMA, ORDERS_SCHEMA)


async def migrate_stores(settings: Settings) -> None:
    """Kafka goes first, since it changes nothing that the running release uses, and SQL last."""
    if settings.kafka_url:
        await _create_topics(settings)
        click.echo("Kafka has every topic.")
    with closing(Warehouse(str(settings.clickhouse_url))) as warehouse:
        for schema in SCHEMAS:
            await warehouse.run(lambda _: None, schema)
    click.echo("ClickHouse is up to date.")
    with closing(Database(str(settings.database_url))) as db:
        await db.migrate()
    click.echo("The database is up to date.")


async def _create_topics(settings: Settings) -> None:
    # Kafka's driver is in the `cluster` extra.
    from adsteward.bus.batches import BatchReader
    from adsteward.bus.kafka import topic_config
    from adsteward.bus.kafka_cluster import KafkaCluster
    from adsteward_performance.ingestion.consumer import GROUP, TOPIC

    await KafkaCluster(settings).create_topics({topic: topic_config(topic) for topic in bus_topics()})
    await BatchReader(settings, TOPIC, GROUP).create_topic()

import sys

import psycopg
from click.testing import CliRunner

from adsteward.bus.envelopes import bus_topics
from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.settings import Settings
from adsteward.warehouse import Schema
from adsteward_cli import wiring  # noqa: F401 - loads every service
from adsteward_cli.main import main
from adsteward_cli.migrating import SCHEMAS, migrate_stores
from adsteward_performance.ingestion.consumer import TOPIC
from tests.support import servers


async def test_empty_stores_are_prepared_and_a_second_run_is_harmless(
    kafka_url, postgresql_url, clickhouse_url, cluster_product
):
    database_url = servers.new_database(postgresql_url)
    settings = Settings(kafka_url=kafka_url, database_url=database_url, clickhouse_url=clickhouse_url)
    await migrate_stores(settings)
    await migrate_stores(settings)

    with psycopg.connect(database_url) as connection:
        assert connection.execute("SELECT count(*) FROM outbox").fetchone() == (0,)
    versions = await cluster_product.runtime.warehouse.run(
        lambda client: client.query("SELECT name, max(version) FROM schema_versions GROUP BY name").result_rows
    )
    assert {(schema.name, len(schema.steps)) for schema in SCHEMAS} <= set(map(tuple, versions))
    async with KafkaCluster(settings).admin() as admin:
        assert {name for name in await admin.list_topics() if name.startswith("adsteward.")} == {*bus_topics(), TOPIC}


def test_no_clickhouse_schema_is_left_out():
    modules = [module for name, module in sys.modules.items() if name.startswith("adsteward")]
    assert {each for module in modules for each in vars(module).values() if type(each) is Schema} == set(SCHEMAS)


def test_embedded_stores_are_left_to_up():
    refused = CliRunner().invoke(main, ["migrate"])
    assert refused.exit_code == 1
    assert "`adsteward up` migrates embedded stores itself" in refused.output

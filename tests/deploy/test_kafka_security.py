import asyncio
from pathlib import Path

import click
import pytest
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from adsteward.bus.batches import BatchReader
from adsteward.bus.kafka import Kafka
from adsteward.bus.kafka_cluster import KafkaCluster
from adsteward.errors import Invalid, Unavailable
from adsteward.settings import Settings
from adsteward_cli.configuration import load_settings
from tests.operations.commands import Operator
from tests.support import servers
from tests.support.api import new_id
from tests.support.secure_kafka import PASSWORD, USER, write_certificate

NO_SASL = {"kafka_sasl": None, "kafka_username": None, "kafka_password": None}
NO_CERTIFICATE = {"kafka_cert_file": None, "kafka_key_file": None}


@pytest.fixture(scope="module")
async def secure(kafka_url):
    """Makes the settings for the broker's secure listener."""
    if servers.docker_runs():
        pytest.skip("not run: only the native broker has a secure listener")
    async with KafkaCluster(Settings(kafka_url=kafka_url)).admin() as admin:
        [reply] = await admin.describe_configs([ConfigResource(ConfigResourceType.BROKER, "1")])
    config = {name: value for name, value, *_ in reply.resources[0][4]}
    folder = Path(config["ssl.keystore.location"]).parent
    right = {
        "kafka_url": f"kafka://{config['listeners'].partition('SASL_SSL://')[2]}",
        "kafka_tls": "on",
        "kafka_ca_file": folder / "broker.crt",
        "kafka_cert_file": folder / "client.crt",
        "kafka_key_file": folder / "client.key",
        "kafka_sasl": "SCRAM-SHA-512",
        "kafka_username": USER,
        "kafka_password": PASSWORD,
        "kafka_partitions": 1,
    }
    return lambda **changes: Settings(**right | changes)


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
async def test_the_bus_carries_a_message_with_each_mechanism(secure, mechanism):
    bus, topic, received = Kafka(secure(kafka_sasl=mechanism)), new_id(), asyncio.Queue()
    bus.subscribe(topic, "tests", received.put)
    await bus.start()
    try:
        await bus.ping()
        await bus.send(topic, "key", b"hello")
        assert await asyncio.wait_for(received.get(), 60) == b"hello"
    finally:
        await bus.stop()


async def test_ingestion_reads_over_the_secure_listener(secure):
    topic, batches = new_id(), asyncio.Queue()
    reader, bus = BatchReader(secure(), topic, "tests"), Kafka(secure())
    await reader.create_topic()
    await bus.start()
    reading = asyncio.create_task(reader.run(batches.put))
    try:
        await bus.send(topic, "key", b"rows")
        assert [record.body for record in await asyncio.wait_for(batches.get(), 60)] == [b"rows"]
    finally:
        reading.cancel()
        await asyncio.wait([reading])
        await bus.stop()


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"kafka_password": "a-wrong-password"}, "refused the user name or the password"),
        ({"kafka_sasl": "PLAIN", "kafka_username": "stranger"}, "refused the user name or the password"),
        ({"kafka_ca_file": None}, "certificate is not trusted"),
        (NO_CERTIFICATE, "ADSTEWARD_KAFKA_CERT_FILE"),
        (NO_SASL, "ADSTEWARD_KAFKA_SASL"),
        ({"kafka_tls": "off", "kafka_ca_file": None, **NO_CERTIFICATE}, "ADSTEWARD_KAFKA_TLS"),
        ({"kafka_replication_factor": 3}, "too few brokers"),
    ],
)
async def test_a_mistake_stops_the_start_and_is_named(secure, mistake, advice, caplog):
    bus = Kafka(secure(**mistake))
    bus.subscribe(new_id(), "tests", asyncio.Queue().put)
    with pytest.raises(Unavailable, match=advice) as refusal:
        await bus.start()
    await bus.stop()
    assert "-password" not in f"{refusal.value} {caplog.text}"


async def test_the_doctor_names_the_setting_that_kafka_refuses(secure, tmp_path):
    wrong = secure().model_dump(exclude={"home"}, exclude_defaults=True) | {"kafka_password": "a-wrong-password"}
    report = (await Operator(tmp_path, **wrong).run("doctor")).output
    assert ("Check ADSTEWARD_KAFKA_USERNAME" in report, "a-wrong-password" in report) == (True, False)


async def test_a_new_topic_has_the_set_partitions_and_an_old_one_keeps_its_own(secure):
    old, new = new_id(), new_id()
    await KafkaCluster(secure()).create_topics({old: {}})
    cluster = KafkaCluster(secure(kafka_partitions=2, kafka_replication_factor=1))
    await cluster.create_topics({old: {}, new: {}})
    async with cluster.admin() as admin, asyncio.timeout(60):
        while not {old, new} <= set(await admin.list_topics()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        topics = await admin.describe_topics([old, new])
    assert {topic["topic"]: len(topic["partitions"]) for topic in topics} == {old: 1, new: 2}


async def test_a_broker_that_is_down_blames_no_setting():
    with pytest.raises(Unavailable, match=r"^Kafka is not available\.$"):
        await Kafka(Settings(kafka_url=f"kafka://127.0.0.1:{servers.free_port()}")).ping()


def test_a_key_of_another_certificate_is_named(tmp_path):
    write_certificate(tmp_path, "one")
    write_certificate(tmp_path, "other")
    settings = Settings(kafka_tls="on", kafka_cert_file=tmp_path / "one.crt", kafka_key_file=tmp_path / "other.key")
    with pytest.raises(Invalid, match="ADSTEWARD_KAFKA_KEY_FILE"):
        KafkaCluster(settings)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("KAFKA_PASSWORD", "secret", "set ADSTEWARD_KAFKA_SASL"),
        ("KAFKA_CA_FILE", __file__, "ADSTEWARD_KAFKA_TLS=on"),
        ("KAFKA_KEY_FILE", __file__, "set both ADSTEWARD_KAFKA_CERT_FILE"),
        ("SECRETS_DIR", __file__, "ADSTEWARD_SECRETS_DIR: Path does not point to a directory"),
    ],
)
def test_half_a_setting_is_refused(monkeypatch, name, value, advice):
    monkeypatch.setenv(f"ADSTEWARD_{name}", value)
    with pytest.raises(click.ClickException, match=advice):
        load_settings()

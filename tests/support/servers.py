"""The stores' servers: in containers where a Docker engine runs, and else as native processes.

ClickHouse and Qdrant have no native server here. Their embedded engines stand in, behind the HTTP fronts in `fronts/`.
"""

import hashlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
import psycopg
import pytest
from filelock import FileLock

from tests.support.api import new_id
from tests.support.secure_kafka import SCRAM_USERS, secure_listener

CACHE = Path(__file__).parents[2] / ".cache"
FRONTS = Path(__file__).with_name("fronts")
KAFKA_POM = Path(__file__).with_name("kafka-pom.xml")


def unavailable(what):
    """Skip what this machine can't start. CI installs everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not run: {what}")


def free_port():
    """Below those that the system hands out, so that no other test is given it while its server starts."""
    while True:
        port = 10_000 + secrets.randbelow(20_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


@cache
def docker_runs():
    return bool(shutil.which("docker")) and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


@contextmanager
def kafka():
    if docker_runs():
        from testcontainers.community.kafka import KafkaContainer

        with KafkaContainer().with_kraft() as container:
            yield f"kafka://{container.get_bootstrap_server()}"
    else:
        with native_kafka() as server:
            yield server.url


@contextmanager
def native_kafka():
    if not (shutil.which("java") and shutil.which("mvn")):
        unavailable("Kafka needs a Docker engine, or Java 17 and Maven")
    port, controller_port = free_port(), free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{controller_port}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller_port}",
            "log.dirs": f"{folder}/data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
        }
        config |= secure_listener(config["listeners"], free_port(), folder)
        properties = Path(folder, "server.properties")
        properties.write_text("".join(f"{name}={value}\n" for name, value in config.items()))
        java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{_kafka_jars()}/*"]
        _run(*java, "kafka.tools.StorageTool", "format", "-t", "adstewardTestCluster00", "-c", properties, *SCRAM_USERS)
        url, command = f"kafka://127.0.0.1:{port}", [*java, "kafka.Kafka", properties]
        with Server(url, command, folder, lambda: _accepts(port), signal.SIGKILL) as server:
            yield server


@contextmanager
def postgresql():
    if docker_runs():
        from testcontainers.community.postgres import PostgresContainer

        with PostgresContainer("postgres:17-alpine", driver=None) as container:
            yield container.get_connection_url()
    else:
        with native_postgresql() as server:
            yield server.url


@contextmanager
def native_postgresql():
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]]
    if not (initdb := shutil.which("initdb", path=os.pathsep.join(folders))):
        unavailable("PostgreSQL needs a Docker engine, or its server installed")
    port = free_port()
    url = f"postgresql://tests@127.0.0.1:{port}/postgres"
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        data = f"{folder}/data"
        _run(initdb, "-D", data, "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-sync", user=user, cwd=folder)
        command = [Path(initdb).with_name("postgres"), "-D", data, "-p", port, "-h", "127.0.0.1", "-k", folder, "-F"]
        with Server(url, command, folder, lambda: psycopg.connect(url).close(), signal.SIGINT, user=user) as server:
            yield server


@contextmanager
def redis():
    if docker_runs():
        from testcontainers.community.redis import RedisContainer

        with RedisContainer("redis:7-alpine") as container:
            yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"
    else:
        with native_redis() as server:
            yield server.url


@contextmanager
def native_redis(*options):
    if not (program := shutil.which("redis-server") or shutil.which("valkey-server")):
        unavailable("Redis needs a Docker engine, or its server installed")
    port = free_port()
    url = f"redis://127.0.0.1:{port}"
    command = [program, "--port", port, "--bind", "127.0.0.1", "--save", "", *options]
    with tempfile.TemporaryDirectory() as folder, Server(url, command, folder, lambda: _accepts(port)) as server:
        yield server


@contextmanager
def clickhouse():
    if docker_runs():
        from testcontainers.community.clickhouse import ClickHouseContainer

        with ClickHouseContainer("clickhouse/clickhouse-server:25.8", username="tests", password="tests") as container:
            address = f"{container.get_container_host_ip()}:{container.get_exposed_port(8123)}"
            yield f"http://tests:tests@{address}/{container.dbname}"
    else:
        with _front("clickhouse") as server:
            yield server.url


@contextmanager
def qdrant():
    if docker_runs():
        from testcontainers.community.qdrant import QdrantContainer

        with QdrantContainer("qdrant/qdrant:v1.21.0") as container:
            yield f"http://{container.rest_host_address}"
    else:
        with _front("qdrant") as server:
            yield server.url


@contextmanager
def _front(name):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", FRONTS / f"{name}.py", port, f"{folder}/data"]
        with Server(f"http://127.0.0.1:{port}", command, folder, lambda: _accepts(port), signal.SIGKILL) as server:
            yield server


def new_database(server_url):
    name = f"test_{new_id()[:8]}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


def _kafka_jars():
    jars = CACHE / f"kafka-{hashlib.sha256(KAFKA_POM.read_bytes()).hexdigest()[:8]}"
    with FileLock(jars.with_suffix(".lock")):  # another test process may be fetching them
        if not jars.exists():
            draft = jars.with_suffix(".draft")
            _run("mvn", "-q", "-B", "-f", KAFKA_POM, "dependency:copy-dependencies", f"-DoutputDirectory={draft}")
            draft.rename(jars)
    return jars


def _run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def _accepts(port):
    socket.create_connection(("127.0.0.1", port)).close()


class Server:
    """A process that can be killed, and started again on its port and its files."""

    def __init__(self, url, command, folder, probe, stop=signal.SIGTERM, **options):
        self.url, self.log = url, Path(folder, "server.log")
        self._command, self._options = list(map(str, command)), {"cwd": folder, **options}
        self._probe, self._stop = probe, stop

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self._process.send_signal(self._stop)
        self._process.wait()

    def start(self):
        with self.log.open("a") as output:
            self._process = subprocess.Popen(self._command, stdout=output, stderr=output, **self._options)
        deadline = time.monotonic() + 120
        while True:
            with suppress(OSError, psycopg.OperationalError):
                return self._probe()
            assert self._process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)

    def kill(self):
        """With its children, as when a container is killed."""
        if self._process.poll() is None:
            self._process.send_signal(signal.SIGSTOP)  # so that it has no new ones
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self._process.kill()
            self._process.wait()

import gc
import os

import pytest
from argon2 import PasswordHasher, profiles
from hypothesis import settings

from adsteward.warehouse import EMBEDDED
from adsteward_approval import evidence
from adsteward_cli.loading import loading
from adsteward_gateway import accounts
from tests.support import servers
from tests.support.model import Reticent, run_model
from tests.support.product import run_product
from tests.support.sharing import StopKafka, share_out

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own settings must not send a test to their data or to a live model.
for name in [name for name in os.environ if name.startswith(("ADSTEWARD_", "OTEL_"))]:
    del os.environ[name]

# On a busy machine a proposal would go without its figures. The test of that deadline sets its own.
evidence.PATIENCE_SECONDS = 30

# A real hash is made to be slow. The processes that tests start still make those.
accounts.hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with loading():
        collected = yield
    gc.set_threshold(20_000)  # every service shares this process, and each full collection stalls them all
    return collected


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        share_out(items)
        config.pluginmanager.register(StopKafka())


@pytest.fixture(scope="session")
def clickhouse_url(tmp_path_factory):
    """One for all tests, since a process can open only one chDB folder."""
    return f"{EMBEDDED}{tmp_path_factory.mktemp('clickhouse')}"


@pytest.fixture(scope="session")
async def product(tmp_path_factory, clickhouse_url):
    """Every service, with no model, as `adsteward up` runs them."""
    async with run_product(tmp_path_factory.mktemp("home"), clickhouse_url) as running:
        yield running


@pytest.fixture
async def workspace(product):
    """A client of a new, empty workspace in USD and UTC."""
    return await product.workspace()


@pytest.fixture(scope="session")
def kafka_url():
    with servers.kafka() as url:
        yield url


@pytest.fixture(scope="session")
def postgresql_url():
    with servers.postgresql() as url:
        yield url


@pytest.fixture(scope="session")
def redis_url():
    with servers.redis() as url:
        yield url


@pytest.fixture(scope="session")
async def cluster_product(tmp_path_factory, clickhouse_url, kafka_url, postgresql_url, redis_url):
    """The same services on Kafka, PostgreSQL and a Redis server."""
    urls = {"kafka_url": kafka_url, "database_url": servers.new_database(postgresql_url), "redis_url": redis_url}
    async with run_product(tmp_path_factory.mktemp("cluster"), clickhouse_url, **urls) as running:
        yield running


@pytest.fixture(scope="session", params=["product", "cluster_product"], ids=["embedded", "kafka+postgresql"])
def any_product(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
async def model_server():
    async with run_model() as server:
        yield server


@pytest.fixture
def model(model_server):
    yield model_server
    model_server.check()


@pytest.fixture(scope="module")
async def model_product(tmp_path_factory, clickhouse_url, model_server):
    """Every service, with the scripted `model`. To start it for each file costs less than to leave it idle."""
    settings = {"llm_base_url": model_server.base_url, "llm_model": "scripted", "llm_api_key": "sk-test"}
    async with run_product(tmp_path_factory.mktemp("model"), clickhouse_url, **settings) as running:
        running.runtime.models.use("cheap", Reticent())
        yield running

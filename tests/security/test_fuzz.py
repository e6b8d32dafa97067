"""No input gives a 5xx, or a reply that the OpenAPI document does not describe. docs/security.md has the deep run."""

import asyncio
import os
from urllib.parse import urlsplit

import aiohttp
import pytest

from tests.security.fence import fenced
from tests.security.world import run_world
from tests.support import servers
from tests.support.pictures import run_picture_site

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))
SPOILT = int(os.environ.get("FUZZ_SPOILT", 1))
SEED = int(os.environ.get("FUZZ_SEED", 1))


@pytest.fixture
def stores(request):
    if os.environ.get("FUZZ_DATABASE") == "postgresql":
        return {"database_url": servers.new_database(request.getfixturevalue("postgresql_url"))}
    return {}


async def test_the_fence_lets_through_only_the_ports_it_is_given():
    async with run_picture_site() as (site, asked), aiohttp.ClientSession() as session:
        port = urlsplit(site).port
        with fenced() as ports:
            with pytest.raises(aiohttp.ClientConnectorError):
                await session.get(f"{site}/before")
            ports.add(port)
            with pytest.raises(aiohttp.ClientConnectorDNSError):
                await session.get(f"http://localhost:{port}/by-name")
            await session.get(f"{site}/after")
    assert asked == ["/after"]


async def test_every_operation_answers_as_documented(tmp_path, clickhouse_url, stores):
    from tests.security.fuzzing import Fuzzer

    def explore(world):
        fuzzer = Fuzzer(world, SEED)
        for operation in fuzzer.operations:
            fuzzer.spoil(operation, SPOILT)
        for operation in fuzzer.operations if EXAMPLES else ():
            fuzzer.generate(operation, EXAMPLES)
        fuzzer.close()
        return fuzzer

    async with run_world(tmp_path, clickhouse_url, **stores) as world:
        fuzzer = await asyncio.to_thread(explore, world)
    accepted = sum(status < 400 for status in fuzzer.statuses)
    print(f"{len(fuzzer.statuses)} requests to {len(fuzzer.operations)} operations, {accepted} accepted")
    assert not fuzzer.faults, "\n".join(fuzzer.faults.values())
    assert accepted > len(fuzzer.operations)

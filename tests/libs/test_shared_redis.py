import asyncio
import socket
from types import SimpleNamespace

import pytest
from redis import exceptions

from adsteward import redis_client
from adsteward.agent.cancellation import Cancellations, request_cancellation
from adsteward.agent.run_stream import RunKey
from adsteward.bus.redis_streams import RedisStreams
from adsteward.errors import Conflict, Unavailable
from adsteward.tasks import Tasks
from adsteward_cli.child_redis import child_redis
from tests.support.api import eventually, new_id

LONG = 600


@pytest.fixture(scope="module")
async def url(tmp_path_factory):
    async with child_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture
async def redis(url):
    async with redis_client.connect(url) as redis:
        yield redis


async def is_watched(redis, key):
    return (await redis.pubsub_numsub(key))[0][1]


async def test_each_caller_gets_its_own_replies_whoever_fails_or_leaves(redis):
    large = b"x" * 3_000_000
    runs = [asyncio.ensure_future(redis.shared.run(("ECHO", n), ("ECHO", large[: n * 30_000]))) for n in range(100)]
    wrong = asyncio.ensure_future(redis.shared.run(("ECHO", "fine"), ("NO-SUCH-COMMAND",)))
    await asyncio.sleep(0)
    runs[50].cancel()
    assert await redis.shared.run(("GET", new_id()), ("EXISTS", new_id())) == [None, 0]
    with pytest.raises(exceptions.ResponseError):
        await wrong
    for n in {*range(100)} - {50}:
        assert await runs[n] == [b"%d" % n, large[: n * 30_000]]


@pytest.mark.parametrize("in_this_process", [True, False])
async def test_a_watcher_reads_what_a_writer_rings_for(url, redis, in_this_process):
    key = new_id()
    async with redis_client.connect(url) as other:
        with redis.shared.watching(key) as watch:
            for value in (b"one", b"two"):
                reading = asyncio.ensure_future(watch.read(("LPOP", key), LONG))
                await eventually(lambda: is_watched(other, key))
                await (redis if in_this_process else other).shared.run(("RPUSH", key, value), ring=key)
                assert await asyncio.wait_for(reading, 30) == value

        async def is_let_go():
            return not await is_watched(other, key)

        await eventually(is_let_go)


async def test_a_watcher_looks_once_more_before_it_gives_up(redis):
    with redis.shared.watching(key := new_id()) as watch:
        assert await watch.read(("LPOP", key), 0.01) is None
        await redis.rpush(key, "no bell")
        assert await watch.read(("LPOP", key), 0.01) == b"no bell"


async def test_a_watcher_outlives_its_connection(url, redis):
    async with redis_client.connect(url) as other:
        with redis.shared.watching(key := new_id()) as watch:
            await watch.read(("LPOP", key), 0.01)
            reading = asyncio.ensure_future(watch.read(("LPOP", key), LONG))
            assert await other.client_kill_filter(_type="pubsub") == 1
            await eventually(lambda: is_watched(other, key))
            await other.shared.run(("RPUSH", key, "after"), ring=key)
            assert await asyncio.wait_for(reading, 30) == b"after"


async def test_the_url_chooses_the_user_and_the_database(url, redis):
    await redis.execute_command("ACL", "SETUSER", "shop", "on", ">right", "~*", "&*", "+@all")
    async with redis_client.connect(url.replace("://", "://shop:right@") + "?db=3") as signed_in:
        assert await signed_in.shared.run(("ACL", "WHOAMI"), ("SET", key := new_id(), 1)) == [b"shop", b"OK"]
        assert (await signed_in.exists(key), await redis.exists(key)) == (1, 0)
    async with redis_client.connect(url.replace("://", "://shop:wrong@")) as refused:
        for _ in range(2):
            with pytest.raises(exceptions.ConnectionError):
                await refused.shared.run(("PING",))


async def test_a_server_that_is_gone_or_silent_is_an_outage(tmp_path, monkeypatch):
    monkeypatch.setattr("adsteward.shared_redis.SILENCE_SECONDS", 0.3)
    async with redis_client.connect(f"unix://{tmp_path}/s") as redis:
        with pytest.raises(exceptions.ConnectionError, match="can't be reached"):
            await redis.shared.run(("PING",))
        async with await asyncio.get_running_loop().create_unix_server(asyncio.Protocol, tmp_path / "s"):
            with pytest.raises(exceptions.ConnectionError, match="was lost"):
                await redis.shared.run(("PING",))


async def test_a_turn_stops_though_a_library_drops_its_first_cancellation(redis):
    runtime, key = SimpleNamespace(redis=redis, tasks=Tasks()), RunKey("ws", "user", new_id())
    await request_cancellation(runtime, key)

    async def turn():
        async with Cancellations(runtime).watching(key):
            try:
                await asyncio.sleep(LONG)
            except asyncio.CancelledError:
                await asyncio.sleep(30)

    with pytest.raises(Conflict, match="Stopped"):
        await turn()
    assert not asyncio.current_task().cancelling()
    await runtime.tasks.close()


async def test_a_refused_connection_runs_nothing_in_another_database_or_as_another_user(url, redis):
    for wrong in (f"{url}?db=99", url.replace("://", "://nobody:wrong@")):
        async with redis_client.connect(wrong) as refused:
            with pytest.raises(exceptions.ConnectionError, match="refused"):
                await refused.shared.run(("SET", key := new_id(), 1))
        assert not await redis.exists(key)


@pytest.mark.parametrize("rights", ["resetchannels +@all", "&* +@all -@pubsub"])
async def test_a_user_who_may_not_use_pub_sub_still_writes_and_reads(url, redis, rights):
    await redis.execute_command("ACL", "SETUSER", "deaf", "reset", "on", ">right", "~*", *rights.split())
    url = url.replace("://", "://deaf:right@")
    async with redis_client.connect(url) as reader, redis_client.connect(url) as writer:
        with reader.shared.watching(key := new_id()) as watch:
            assert await watch.read(("LPOP", key), 0.01) is None
            await reader.shared.run(("PING",))
            for value in (b"one", b"two"):
                reading = asyncio.ensure_future(watch.read(("LPOP", key), LONG))
                assert await writer.shared.run(("RPUSH", key, value), ring=key) == [1]
                assert await asyncio.wait_for(reading, 10) == value


async def test_a_primary_that_became_a_replica_is_an_outage_and_is_dialled_again(redis):
    async def connection_ids():
        return {*await redis.shared.run(("CLIENT", "ID")), await redis.client_id()}

    before = await connection_ids()
    with socket.create_server(("127.0.0.1", 0)) as silent_primary:
        await redis.replicaof(*silent_primary.getsockname())
        try:
            with pytest.raises(redis_client.REDIS_DOWN):
                await redis.shared.run(("SET", new_id(), 1))
            with pytest.raises(redis_client.REDIS_DOWN):
                await redis.set(new_id(), 1)
        finally:
            await redis.replicaof("NO", "ONE")
    assert not before & await connection_ids()


async def test_a_message_that_a_full_redis_refuses_can_be_sent_later(redis):
    await redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(Unavailable):
            await RedisStreams(redis).send(new_id(), "key", b"body")
    finally:
        await redis.config_set("maxmemory", 0)


async def test_large_replies_reach_a_connection_that_is_watching(redis):
    await redis.set(key := new_id(), b"x" * 1_000_000, ex=60)
    with redis.shared.watching(key):
        [values] = await redis.shared.run(("MGET", *[key] * 40))
    assert len(values) == 40
    await redis.delete(key)


async def test_an_address_that_cannot_be_dialled_leaves_nobody_waiting(redis, monkeypatch):
    monkeypatch.setattr(redis.connection_pool, "make_connection", lambda: SimpleNamespace(path=1))
    with pytest.raises(exceptions.ConnectionError):
        await asyncio.wait_for(redis.shared.run(("PING",)), 10)


@pytest.mark.parametrize("is_connected", [False, True])
async def test_closing_wakes_every_waiter_and_is_final(redis, is_connected):
    with redis.shared.watching(key := new_id()) as watch:
        if is_connected:
            await watch.read(("LPOP", key), 0.01)
        reading = asyncio.ensure_future(watch.read(("LPOP", key), LONG))
        await asyncio.sleep(0)
        await redis.shared.close()
        for waiter in (reading, redis.shared.run(("PING",))):
            with pytest.raises(exceptions.ConnectionError):
                await asyncio.wait_for(waiter, 5)

import asyncio
import socket

import pytest

from adsteward.errors import Unavailable
from adsteward.ids import new_id
from adsteward.warehouse import Schema, Warehouse


async def test_a_write_during_a_read_is_seen_by_the_next_read(product):
    warehouse, table = product.runtime.warehouse, new_id("counts")
    await warehouse.run(lambda client: client.command(f"CREATE TABLE {table} (n UInt8) ENGINE = Memory"))
    slow_sum = f"SELECT sum(n) + sleep(0.1) FROM {table}"
    insert = warehouse.run(lambda client: client.command(f"INSERT INTO {table} SELECT 1 + sleep(0.03)"))
    await asyncio.gather(warehouse.select(slow_sum, {}), insert)
    assert await warehouse.select(slow_sum, {}) == [(1,)]


async def test_schema_steps_run_once_each(product):
    table = new_id("steps")
    first = (f"CREATE TABLE {table} (n UInt8) ENGINE = Memory", f"INSERT INTO {table} VALUES (1)")
    for steps in (first, (*first, f"INSERT INTO {table} VALUES (2)")):
        warehouse = Warehouse(product.runtime.warehouse.url)
        total = await warehouse.run(lambda client: client.command(f"SELECT sum(n) FROM {table}"), Schema(table, steps))
        warehouse.close()
    assert total == 3


async def test_the_embedded_engine_removes_old_parts_on_few_threads(product):
    sql = "SELECT value FROM system.server_settings WHERE name = 'max_parts_cleaning_thread_pool_size'"
    assert await product.runtime.warehouse.select(sql, {}) == [("2",)]


async def test_a_server_that_is_down_is_unavailable(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        warehouse = Warehouse(f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        with pytest.raises(Unavailable):
            await warehouse.ping()
        warehouse.close()

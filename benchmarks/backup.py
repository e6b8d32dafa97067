"""Backing up and restoring the demo, and ten of it, on the embedded stores."""

import asyncio
import multiprocessing
import os
import subprocess
import tempfile
import time
from pathlib import Path

from adsteward.wire.v1.campaigns_pb2 import StartDemo
from adsteward_campaigns.queries import list_campaigns, market_is_open
from adsteward_cli.demo_shop import fill_demo_shop
from adsteward_performance.queries import data_span
from adsteward_shop.storefront.settings import open_demo_shop
from tests.support.api import eventually
from tests.support.processes import COMMAND, Installation
from tests.support.product import run_product


async def add_demo(product):
    runtime, workspace_id = product.runtime, (await product.workspace(demo=True)).workspace_id

    async def has_history():
        if await runtime.db.read(market_is_open, workspace_id):
            last = (await runtime.db.read(list_campaigns, workspace_id))[-1]
            return await data_span(runtime, workspace_id, (last.id,))
        return None

    await runtime.bus.publish(StartDemo(workspace_id=workspace_id))
    await eventually(has_history, 600)
    await runtime.db.write(open_demo_shop, workspace_id)
    await fill_demo_shop(runtime, workspace_id)


def add_demos(home, count):
    async def run():
        async with run_product(home, None) as product:
            for _ in range(count):
                await add_demo(product)

    asyncio.run(run())


def measure(home, *arguments):
    began = time.perf_counter()
    with subprocess.Popen([COMMAND, *arguments], env=Installation(home).env, stdout=subprocess.PIPE, text=True) as run:
        said = run.stdout.read()
        _, status, used = os.wait4(run.pid, 0)
    assert status == 0, said
    seconds, cpu = time.perf_counter() - began, used.ru_utime + used.ru_stime
    print(f"  {arguments[0]:8} {seconds:5.1f} s, {cpu:5.1f} s of CPU, {used.ru_maxrss / 1024:4.0f} MiB at most")
    return said.splitlines()[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        for total, more in [(1, 1), (10, 9)]:
            # In a process of its own, which lets go of chDB when it ends.
            filling = multiprocessing.get_context("spawn").Process(target=add_demos, args=(home, more))
            filling.start()
            filling.join()
            assert filling.exitcode == 0
            print(f"{total} × the demo")
            said = measure(home, "backup", file := Path(folder, f"{total}.backup"), "--with-key")
            measure(Path(folder, f"restored-{total}"), "restore", file)
            print(f"  {said.partition(' (')[2].replace(')', '')}")

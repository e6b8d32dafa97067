"""Twenty minutes of mixed load on `adsteward up`, watching for whatever grows that is not stored data.

`python -m benchmarks.soak [MINUTES [JOBS_A_SECOND]]` chooses the run. It exits with 1 on such growth, or if a job
fails.
"""

import asyncio
import json
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil
import uvloop
from redis import Redis

from adsteward.agent.run_stream import KEEP_SECONDS
from adsteward_memory.types import WINDOW_TTL_SECONDS
from adsteward_planner.leases import LEASE, REMEMBER_FINISHED
from benchmarks import _vitals
from tests.support.api import Client
from tests.support.load import open_load, run_paced_model
from tests.support.processes import Installation

SAMPLE_SECONDS = 5
SLACK_SECONDS = 30

ALLOWED_GROWTH = {
    "process, MB": 40,
    "Python's blocks": 20_000,
    "tasks": 20,
    "threads": 20,
    "open files": 20,
    "Redis less expiring keys, MB": 2,
    "keys that never expire": 5,
    "other expiring keys": 20,
    "entries in the bus's streams": 200,
    "outbox rows": 20,
    "open leases": 20,
}
"""From the run's second quarter to its last, by their medians. The first quarter fills the caches."""

KEPT_SECONDS = {
    "run streams": KEEP_SECONDS,
    "finished leases": (LEASE + REMEMBER_FINISHED).total_seconds(),
    "chat windows": WINDOW_TTL_SECONDS,
}
"""There may be one of each for every turn that is this young."""


def main(minutes=20, jobs_a_second=2):
    with tempfile.TemporaryDirectory() as folder:
        samples, load = uvloop.run(_soak(Path(folder), 60 * minutes, jobs_a_second))
    outcomes = Counter(job.outcome for job in load.jobs)
    faults = [*load.violations, *(f"{count} jobs ended as: {how}" for how, count in outcomes.items() if how != "done")]
    ordered, size = list(samples.values()), len(samples) // 4
    print(f"  {'median of each quarter':32}" + "".join(f"{number:12}" for number in (1, 2, 3, 4)))
    for name in ordered[0]:
        medians = [statistics.median(each[name] for each in ordered[n * size : (n + 1) * size]) for n in range(4)]
        print(f"  {name:32}" + "".join(f"{each:12,.{1 if 'MB' in name else 0}f}" for each in medians))
        if name in ALLOWED_GROWTH and (growth := medians[3] - medians[1]) > ALLOWED_GROWTH[name]:
            faults.append(f"{name} grew by {growth:,.1f}, and may by {ALLOWED_GROWTH[name]:,}")
    turns = [job.began for job in load.jobs if job.kind == "turn"]
    for name, seconds in KEPT_SECONDS.items():
        for at, sample in samples.items():
            if sample[name] > (young := sum(at - seconds - SLACK_SECONDS < began <= at for began in turns)):
                faults.append(f"{sample[name]:,} {name} for {young:,} young turns")
                break
    print(f"  {len(load.jobs):,} jobs, {len(turns):,} of them turns, in {minutes:g} minutes; {len(faults)} faults")
    if faults:
        sys.exit("\n".join(faults))


async def _soak(folder, seconds, jobs_a_second):
    samples = {}
    async with run_paced_model() as model:
        settings = {"plugins": f"{_vitals.__name__}:Vitals", "allowed_private_hosts": "127.0.0.1", **model.settings}
        here = Installation(folder / "home", **settings)
        here.env["PYTHONPATH"] = str(Path(__file__).parents[1])
        with here.started("up") as up:
            client = Client(up.origin, json.loads(here.output("workspace", "create", "Soak", "--json"))["token"])
            async with open_load([client]) as load, load.running(jobs_a_second):
                end = time.monotonic() + seconds
                while time.monotonic() < end:
                    await asyncio.sleep(SAMPLE_SECONDS)
                    sample = await asyncio.to_thread(_sample, here.home, psutil.Process(up.pid))
                    samples[time.monotonic()] = sample
    return samples, load


def _sample(home, process):
    vitals, memory = json.loads((home / _vitals.FILE).read_text()), process.memory_info()
    with closing(sqlite3.connect(home / "records.db")) as db:
        [(waiting,)] = db.execute("SELECT count(*) FROM outbox")
        [(leases, running)] = db.execute('SELECT count(*), count("order") FROM runs')
    return {
        "process, MB": (memory.rss - memory.shared) / 1e6,  # the rest is mapped files, which come and go
        **vitals["counts"],
        "threads": process.num_threads(),
        "open files": process.num_fds(),
        **_redis_sample(vitals["redis_url"]),
        "outbox rows": waiting,
        "open leases": running,
        "finished leases": leases - running,
    }


def _redis_sample(url):
    with Redis.from_url(url, decode_responses=True) as redis:
        keys, asking = redis.keys(), redis.pipeline(transaction=False)
        for key in keys:
            asking.ttl(key).memory_usage(key, samples=0)
        *replies, memory = asking.info("memory").execute()
        lasting = [key for key, seconds in zip(keys, replies[::2], strict=True) if seconds == -1]
        sizes = {key: size or 0 for key, size in zip(keys, replies[1::2], strict=True) if key not in lasting}
        entries = sum(redis.xlen(key) for key in lasting if redis.type(key) == "stream")
    kinds = Counter(key.partition(":")[0] for key in sizes)
    return {
        "Redis, MB": memory["used_memory"] / 1e6,
        "Redis less expiring keys, MB": (memory["used_memory"] - sum(sizes.values())) / 1e6,
        "keys that never expire": len(lasting),
        "run streams": kinds.pop("run", 0),
        "chat windows": kinds.pop("window", 0),
        "other expiring keys": kinds.total(),
        "entries in the bus's streams": entries,
    }


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))

"""Under load, kill -9 each service and each of Kafka, PostgreSQL and Redis, and time the recovery.

`python -m benchmarks.faults [NAME[:SECONDS]...]` chooses what dies, and for how long. It exits with 1 if a promise
was broken, and then keeps the services' logs.
"""

import logging
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import uvloop

from adsteward_cli.wiring import SERVICES
from tests.support.cluster import OTHERS, run_cluster
from tests.support.load import open_load, run_paced_model

JOBS_A_SECOND = 2
DOWN_SECONDS = 2
PROMISED_SECONDS = 30
STORES = ("Kafka", "PostgreSQL", "Redis")
FAULTS = (*SERVICES, *STORES, *(f"{store}:40" for store in STORES))


def main(*faults):
    logging.disable(logging.ERROR)  # the load's own producer reports every failed connection
    folder = Path(tempfile.mkdtemp(prefix="faults-"))
    violations = uvloop.run(_run(folder, faults or FAULTS))
    print(f"  {len(violations)} violations; {os.cpu_count()} cores, load average {os.getloadavg()[2]:.1f}")
    if violations:
        sys.exit("\n".join([*violations, f"The logs are in {folder}."]))
    shutil.rmtree(folder)


async def _run(folder, faults):
    async with (
        run_paced_model() as model,
        run_cluster(folder, [[name] for name in OTHERS], **model.settings) as cluster,
        open_load(await cluster.workspace(), cluster.stores["Kafka"].url) as load,
    ):
        print("  the longest wait after recovery, in seconds, and the turns of each fault")
        print(
            f"  {'killed':16}{'down':>6}{'turn':>7}{'change':>8}{'rows':>7}{'answered':>10}{'error':>7}{'refused':>9}"
        )
        async with load.running(JOBS_A_SECOND):
            await load.until_calm()
            for fault in faults:
                name, _, seconds = fault.partition(":")
                killed = time.monotonic()
                await cluster.crash(name, float(seconds or DOWN_SECONDS))
                recovered = time.monotonic()
                await load.until_calm()
                load.violations += _report(name, load.jobs, killed, recovered)
        load.violations += [f"{each.services} ended by itself" for each in cluster.replicas if not each.is_alive()]
    print("  in all: " + ", ".join(f"{n:,} {kind} jobs" for kind, n in Counter(job.kind for job in load.jobs).items()))
    return load.violations


def _report(name, jobs, killed, recovered):
    """A job's wait counts from the recovery, or from its own beginning if that is later."""
    met = [job for job in jobs if job.ended and job.ended > killed]
    turn, change, rows = (
        max(job.ended - max(job.began, recovered) for job in met if job.kind == kind)
        for kind in ("turn", "change", "rows")
    )
    errors = Counter(job.outcome for job in met if job.kind == "turn")
    answered, refused = errors.pop("done", 0), errors.pop("refused", 0)
    waits = f"{recovered - killed:6.1f}{turn:7.1f}{change:8.1f}{rows:7.1f}"
    print(f"  {name:16}{waits}{answered:10}{errors.total():7}{refused:9}", flush=True)
    for error, count in errors.items():
        print(f"      {count} x {error}")
    return [f"{name}: a turn ended {turn:.1f} s after the recovery"] if turn > PROMISED_SECONDS else []


if __name__ == "__main__":
    main(*sys.argv[1:])

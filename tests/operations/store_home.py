"""Has a released version write a small home, and stores it with what that version's API said of it.

    python -m tests.operations.store_home PATH/TO/THE/RELEASE/.venv/bin/adsteward

Run it once for each release, and commit the archive. Everything in it is invented, its token and key included.
"""

import asyncio
import hashlib
import json
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.operations.homes import ANSWERS, HOMES, PASSWORD, running
from tests.support import catalog, leads, mandates
from tests.support.api import Client, create, eventually, set_budget
from tests.support.pictures import upload_photo
from tests.support.processes import Installation
from tests.support.shop import open_shop

REPORT = "Day,Campaign,Currency code,Cost,Impr.,Clicks\n2026-03-01,Frühling,USD,10.25,1000,20\n"
ORDERS = """Name,Created at,Financial Status,Currency,Total,Taxes,Shipping,Refunded Amount
#1,2026-03-01 12:00:00 +0000,paid,USD,120.50,0,0,20
"""
HANDBOOK = "# Returns\nBoots may be returned within 45 days.\n# 配送\n满 99 元包邮。"
MARCH = "start_date=2026-03-01&end_date=2026-03-31"
LISTS = (
    *("/session", "/members", "/tokens", "/campaigns", "/approvals", "/mandates", "/audit", "/audit/verification"),
    *("/chats", "/memories", "/documents", "/traces", "/imports", "/orders/imports", "/products", "/leads", "/shop"),
    *("/channels", "/content", "/ingest/keys", "/datasets/samples", "/notices", "/approval-policy"),
    *(f"/performance?{MARCH}&group_by={by}" for by in ("campaign", "date")),
    f"/analysis/profit?{MARCH}",
)
# They name this machine's folders, or are made again at each start.
LEFT_OUT = ("up.lock", "redis/lock", "redis/server.log", "clickhouse/status", "clickhouse/tmp")


async def fill(owner):
    """Returns the paths that show what it stored, and the id of a photo."""
    await mandates.start_campaigns(owner, "Brand Search", "春季大促")
    executed = await owner.apply(set_budget("612.34"))
    await owner.post(f"/approvals/{executed['id']}/comments", {"text": "库存充足"})
    (await owner.decide(await owner.propose(create("Too dear", 9000)), "reject")).ok()
    await mandates.grant(owner)
    await owner.propose(set_budget(450, "c2"))
    later = (datetime.now(UTC) + timedelta(days=200)).isoformat()
    scheduled = await owner.post("/approvals", {"changes": [set_budget(700)], "run_at": later})
    (await owner.decide(scheduled["id"], "approve")).ok()

    figures = {"impressions": 900, "clicks": 31, "spend": "40.123456", "conversions": 2}
    rows = [{"date": f"2026-03-{day:02}", "campaign_id": c, **figures} for day in range(1, 8) for c in ("c1", "c2")]
    await owner.post("/performance", {"rows": rows})
    await owner.post("/performance", {"rows": [rows[0] | {"spend": "55.50", "revenue": 300}]})
    (await owner.upload("/imports", "google.csv", REPORT.encode())).ok()
    (await owner.upload("/orders/imports", "orders.csv", ORDERS.encode())).ok()
    await owner.post("/ingest/keys", {"name": "Tracker"})

    photo = await upload_photo(owner)
    jacket = await catalog.add(owner, images=[photo], sku="RJ-1", stock=4)
    await catalog.add(owner, "登山靴", price="129.90")
    await leads.leave(owner, await open_shop(owner))
    await owner.post("/content", {"title": "Tone", "text": "Plain and friendly."})
    destination = {"vendor": "slack", "url": "http://127.0.0.1:9/services/invented-hook"}
    channel = await owner.post(
        "/channels", {"name": "Team", "language": "en", "kinds": ["alert"], "destination": destination}
    )
    (await owner.call("PATCH", f"/channels/{channel['id']}", {"paused": True})).ok()

    await owner.post("/memories", {"text": "Our busiest season is autumn."})
    document = (await owner.upload("/documents", "手册.md", HANDBOOK.encode(), type="policy")).ok()
    for thread, text in [
        ("first", "spend by campaign in March 2026"),
        ("first", "list my campaigns"),
        ("second", "把 c1 的日预算调到 650"),
    ]:
        await owner.say(text, thread)

    async def traced():
        return len(found := (await owner.get("/traces"))["items"]) == 3 and found

    traces = await eventually(traced)
    (await owner.call("PUT", f"/traces/{traces[0]['id']}/rating", {"rating": "up", "comment": "Right"})).ok()
    await owner.post("/datasets/samples", {"ids": [traces[0]["id"]]})
    (await owner.call("PUT", "/approval-policy", {"self_approval": True})).ok()
    await owner.add_member("viewer", "viewer@example.com", PASSWORD)
    return [
        *LISTS,
        *(f"/approvals/{each['id']}" for each in (await owner.get("/approvals"))["items"]),
        *(f"/chats/{each['id']}/turns" for each in (await owner.get("/chats"))["items"]),
        *(f"/traces/{each['id']}" for each in traces),
        f"/datasets/samples/{traces[0]['id']}",
        f"/approvals/{executed['id']}/comments",
        f"/documents/{document['id']}",
        f"/products/{jacket['id']}",
    ], photo


async def write_home(command, here):
    def output(*arguments):
        return subprocess.run([command, *arguments], env=here.env, stdout=subprocess.PIPE, check=True).stdout

    made = json.loads(output("workspace", "create", "Trail Shop", "--email", "owner@example.com", "--json"))
    async with running(here, [command]) as origin:
        owner = Client(origin, made["token"], made["workspace_id"])
        paths, photo = await fill(owner)
        await asyncio.sleep(10)  # for whatever follows in the background
        return made | {
            "version": output("--version").split()[-1].decode(),
            "at": datetime.now(UTC).isoformat(),
            "answers": {path: await owner.get(path) for path in paths},
            "photos": {photo: hashlib.sha256((await owner.call("GET", f"/photos/{photo}")).body).hexdigest()},
        }


def main(command):
    with tempfile.TemporaryDirectory() as folder:
        here = Installation(
            Path(folder, "home"), public_url="http://ads.example.com", allowed_private_hosts="127.0.0.1"
        )
        known = asyncio.run(write_home(command, here))
        Path(folder, ANSWERS).write_text(json.dumps(known, ensure_ascii=False, indent=1))
        # GNU tar, since Qdrant's files are hundreds of megabytes of holes.
        options = ["--sparse", "--owner=0", "--group=0", "--numeric-owner", "--mtime=@0", "--sort=name"]
        options += [f"--exclude=home/{name}" for name in LEFT_OUT]
        archive = HOMES / f"{known['version']}.tar.xz"
        subprocess.run(["tar", *options, "-cJf", archive, "-C", folder, ANSWERS, "home"], check=True)


if __name__ == "__main__":
    main(sys.argv[1])

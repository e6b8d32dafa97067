import asyncio
import re
import shutil
import socket
import tempfile
from collections import namedtuple
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from sqlalchemy import insert, update

from adsteward.bus.tables import dead_letters, outbox
from adsteward.db.database import upgrade
from adsteward.db.schema import metadata
from adsteward_approval.tables import approvals
from adsteward_cli.home import Home
from adsteward_cli.operations import checks, doctor, surroundings
from tests.operations.commands import Operator
from tests.operations.homes import unpack
from tests.support.manifests import ROOT


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(2**40))


async def test_it_makes_nothing_where_there_is_nothing(tmp_path):
    nowhere = Operator(tmp_path / "home")
    assert await nowhere.troubles() == (1, {"records": "warning"})
    assert await nowhere.but(llm_model="m").troubles() == (2, {"settings": "failure"})
    assert "Did you mean ADSTEWARD_PUBLIC_URL?" in (await nowhere.but(pubic_url="x").run("doctor")).output
    assert "no installation" in await nowhere.refusal("dead-letters", "list")
    assert not nowhere.home.exists()
    nowhere.home.touch()
    assert await nowhere.troubles() == (2, {"settings": "failure"})


async def test_it_finds_each_fault_of_a_home_and_mends_none(tmp_path, new_clickhouse, monkeypatch):
    here = Operator(unpack("0.1.0", tmp_path)[0].home, clickhouse_url=new_clickhouse())
    long_ago = datetime.now(UTC) - timedelta(hours=1)
    await here.write(lambda connection: connection.execute(update(approvals).values(due_at=None)))
    unchanged = (here.home / "records.db").read_bytes()
    assert await here.troubles() == (1, {"records": "warning"})  # it has not been migrated
    assert (here.home / "records.db").read_bytes() == unchanged

    def spoil(connection):
        upgrade(connection)
        connection.exec_driver_sql("DROP TRIGGER audit_log_no_update")
        connection.exec_driver_sql("UPDATE audit_log SET actor = 'Someone' WHERE number = 3")
        connection.execute(update(approvals).where(approvals.c.status == "approved").values(due_at=long_ago))
        message = {"id": "m", "envelope": b"", "created_at": long_ago}
        connection.execute(insert(outbox), message)
        connection.execute(
            insert(dead_letters), message | {"workspace_id": "", "service": "shop", "topic": "", "reason": ""}
        )
        return checks.check_outbox(connection, datetime.now(UTC), stopped=False)

    assert (await here.write(spoil)).level == "failure"
    (here.home / "custom").mkdir()
    (here.home / "custom" / "mcp.json").write_text("{")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(2**30))
    failures = dict.fromkeys(["settings", "secret key", "audit chain"], "failure")
    warnings = dict.fromkeys(["disk", "dead letters", "approvals"], "warning")
    assert await here.but(secret_key="another").troubles() == (2, failures | warnings)

    await here.write(lambda connection: connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'"))
    assert "A newer adsteward migrated them" in (await here.run("doctor")).output


async def test_a_key_that_others_can_read_is_a_failure():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # pytest's own folders are private
        key = Path(folder, "secret.key")
        Home(key.parent).store_key("k")
        key.chmod(0o644)  # noqa: ASYNC240
        assert "permissions" not in (await Operator(key.parent).troubles())[1]
        key.parent.chmod(0o755)
        assert (await Operator(key.parent).troubles())[1]["permissions"] == "failure"


async def test_it_names_each_server_that_fails_and_shows_no_secret(tmp_path):
    async def models(request):
        if request.headers["Authorization"] != "Bearer hunter2":
            return web.json_response({"error": request.headers["Authorization"]}, status=401)
        return web.json_response({"data": [{"id": "listed"}]})

    app = web.Application()
    app.router.add_get("/v1/models", models)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        down = f"127.0.0.1:{deaf.getsockname()[1]}"
        async with TestServer(app) as server:
            cluster = Operator(
                tmp_path,
                database_url=f"postgresql://me:hunter2@{down}/ads",
                clickhouse_url=f"http://me:hunter2@{down}/ads",
                redis_url=f"redis://:hunter2@{down}",
                kafka_url=f"kafka://{down}",
                qdrant_url=f"http://{down}",
                qdrant_api_key="hunter2",
                files_url="s3://shop",
                files_endpoint=f"http://{down}",
                files_access_key="me",
                files_secret_key="hunter2",
                secret_key="hunter2",
                public_url=server.make_url(""),
                llm_base_url=server.make_url("/v1"),
                llm_api_key="hunter2",
                llm_model="listed",
                cheap_model="unlisted",
                vision_model="listed",
                vision_api_key="hunter2-old",
            )
            done = await cluster.run("doctor")
    assert (done.exit_code, "hunter2" in done.output) == (2, False)
    levels = {line[8:26].strip(): line[:8].strip() for line in done.stdout.splitlines() if line[:1].islower()}
    failing = {"records", "performance data", "Redis", "Kafka", "search", "files", "vision model"}
    assert {check for check, level in levels.items() if level == "failure"} == failing
    assert [levels[check] for check in ("chat model", "cheap model", "public URL")] == ["ok", "warning", "warning"]


async def test_a_check_that_loads_slowly_does_not_time_another_out(tmp_path, redis_url, monkeypatch):
    async def load_a_driver(settings):
        loop = asyncio.get_running_loop()
        clock = loop.time
        loop.time = lambda: clock() + 60  # as if an import had blocked the loop for a minute
        return []

    monkeypatch.setattr(doctor, "_search", load_a_driver)
    assert await Operator(tmp_path / "home", redis_url=redis_url).troubles() == (1, {"records": "warning"})


async def test_a_container_does_not_blame_an_address_on_its_hosts_loopback(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        check = ("ADSTEWARD_CALLBACK_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}", False)
        monkeypatch.delenv("container", raising=False)
        assert [each.level for each in await surroundings.check_address(*check)] == ["warning"]
        monkeypatch.setenv(*re.search(r"^ENV (container)=(.+)", (ROOT / "Dockerfile").read_text(), re.M).groups())
        assert [each.level for each in await surroundings.check_address(*check)] == ["ok"]


def test_every_column_that_is_called_sealed_is_checked():
    named = {column for table in metadata.tables.values() for column in table.c if "sealed" in column.name}
    assert named <= set(checks.SEALED.values())

"""What a restore refuses, what it ends, and that every kind of value comes through."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import pairwise

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import JSON, insert, select

from adsteward.bus.envelopes import wrap
from adsteward.bus.tables import outbox
from adsteward.db.schema import Amount, Moment, metadata
from adsteward.errors import Unavailable
from adsteward.wire.v1.changes_pb2 import ChangeApproved
from adsteward.wire.v1.erasure_pb2 import ChatDeleted
from adsteward_cli.operations import archive, backup, records, settling
from adsteward_cli.operations.archive import Archive
from tests.operations.commands import Operator
from tests.operations.homes import unpack
from tests.support import mandates, servers
from tests.support.accounts import allow_writes, connect, run_without_reports, sync
from tests.support.api import Client, eventually, set_budget
from tests.support.platforms import meta
from tests.support.processes import Installation

_TERMINATED = """
import asyncio, signal
from adsteward_cli import main
from adsteward_cli.operations import restore
signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a shell does for `&`
async def put_and_be_terminated(*arguments, put=restore._put_data):
    await put(*arguments)
    signal.raise_signal(signal.SIGTERM)
    await asyncio.sleep(5)
restore._put_data = put_and_be_terminated
main.main()
"""


@pytest.fixture(scope="module")
async def old(tmp_path_factory, new_clickhouse):
    """A backup of 0.1.0's records and files, with its key."""
    here, _ = unpack("0.1.0", folder := tmp_path_factory.mktemp("old"))
    await Operator(here.home, clickhouse_url=new_clickhouse()).output("backup", folder / "backup", "--with-key")
    return folder / "backup"


def rewritten(source, path, change):
    """With a sound checksum. `change` gives each part's name and content, or None to leave it out."""
    with source.open("rb") as file, archive.writing(path) as writer:
        for part in Archive(file).parts():
            if part.name != archive.CHECKSUM and (changed := change(part.name, part.content)):
                writer.add(*changed)
    return path


def with_manifest(source, path, **fields):
    def change(name, content):
        return name, json.dumps(json.loads(content) | fields).encode() if name == archive.MANIFEST else content

    return rewritten(source, path, change)


async def test_an_older_backup_is_migrated_into_a_database_that_has_todays_tables(old, new_place, postgresql_url):
    there = new_place(database_url=servers.new_database(postgresql_url), secret_key="another")
    await there.write(records.upgrade)
    assert "Set ADSTEWARD_SECRET_KEY" in await there.refusal("restore", old)
    assert "does not open some stored secrets" in await there.output("restore", old, "--lost-key")
    assert await there.troubles() == (2, {"secret key": "failure"})
    kept = await there.tables()
    assert (len(kept["turns"]), len(kept["products"]), kept["credentials"]) == (3, 2, [])
    assert "holds records" in await there.refusal("restore", old, "--lost-key")
    assert await there.tables() == kept


async def test_a_damaged_newer_or_keyless_backup_is_refused_before_anything_is_made(old, tmp_path):
    whole, there, other = old.read_bytes(), Operator(tmp_path / "home"), tmp_path / "other"
    unpacked = gzip.decompress(whole)
    for content, why in [
        (b"", "not a file that"),
        (b"Day,Cost\n", "not a file that"),
        (whole[:-3], "cut short"),
        (gzip.compress(unpacked.replace(b"612.34", b"912.34")), "checksum does not match"),
        (gzip.compress(unpacked[: unpacked.index(b"checksum.txt")]), "end is missing"),
        (gzip.compress(unpacked.replace(b"records/users/", b"records/sures/")), "does not fit"),
    ]:
        other.write_bytes(content)
        assert why in await there.refusal("restore", other)
    for newer in ({"format": 2}, {"revision": "9999"}, {"steps": {"performance": 99}}):
        assert "A newer adsteward" in await there.refusal("restore", with_manifest(old, other, **newer))
    rewritten(old, other, lambda name, content: name != archive.KEY and (name, content))
    assert "--key-file" in await there.refusal("restore", other)
    (tmp_path / "wrong.key").write_text("wrong")
    assert "key that you gave is another" in await there.refusal("restore", other, "--key-file", tmp_path / "wrong.key")
    assert "it is whole" in await there.output("restore", other, "--check")
    assert not there.home.exists()


@pytest.mark.parametrize("name", ["custom/../../escaped", "/escaped", "files//escaped"])
def test_a_name_that_leaves_its_folder_is_refused(old, tmp_path, name):
    with tarfile.open(old) as source, tarfile.open(tmp_path / "odd", "w:gz") as odd:
        odd.addfile(first := source.next(), source.extractfile(first))
        odd.addfile(tarfile.TarInfo(name))
    with (tmp_path / "odd").open("rb") as file, pytest.raises(click.ClickException, match="no backup does"):
        list(Archive(file).parts())


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, old):
    path = tmp_path_factory.mktemp("tiny") / "backup"
    return rewritten(old, path, lambda name, content: name in (archive.MANIFEST, archive.KEY) and (name, content))


@given(st.data())
def test_no_altered_byte_gives_other_contents(tiny, data):
    whole = tiny.read_bytes()
    altered = bytearray(whole)
    altered[data.draw(st.integers(0, len(whole) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        parts = list(Archive(io.BytesIO(altered)).parts())
    except click.ClickException:
        return
    assert parts == list(Archive(io.BytesIO(whole)).parts())


async def test_a_failure_leaves_no_half_backup_and_no_half_installation(old, new_place, tmp_path, monkeypatch):
    def fail(*_):
        raise Unavailable("The disk went away.", "")

    there = new_place()
    with monkeypatch.context() as patch:
        patch.setattr(settling, "settle", fail)
        assert "went away" in await there.refusal("restore", old)
    assert not any((await there.tables()).values())
    await there.output("restore", old)

    (path := tmp_path / "backups" / "nightly").parent.mkdir()
    path.write_text("yesterday's")
    assert "--overwrite" in await there.refusal("backup", path)
    with monkeypatch.context() as patch:  # as if an import were removed while its rows were being copied
        patch.setattr(backup, "_imports", lambda _, answers=[set(), {"imp_1"}]: answers.pop())
        assert "Run the backup again" in await there.refusal("backup", path, "--overwrite")
    assert [each.read_text() for each in path.parent.iterdir()] == ["yesterday's"]
    assert "part of the installation" in await there.refusal("backup", there.home / "records.db", "--overwrite")
    for unmounted in ({"files_url": f"file://{tmp_path}/unmounted"}, {"kafka_url": "kafka://127.0.0.1:0"}):
        elsewhere = Operator(tmp_path, database_url=there.database_url, **there.settings, **unmounted)
        assert "would hold no files" in await elsewhere.refusal("backup", tmp_path / "partial")
    assert "no installation" in await new_place().refusal("backup", tmp_path / "nothing")


def test_a_restore_that_a_script_runs_in_the_background_is_taken_back_when_it_is_terminated(old, new_place):
    there = new_place()
    env = Installation(there.home, **there.settings).env
    done = subprocess.run([sys.executable, "-c", _TERMINATED, "restore", old], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")
    assert (there.home / "files").is_dir()
    assert [path for path in (there.home / "files").rglob("*") if path.is_file()] == []


def sample_of(column, nulls):
    if column.nullable and nulls and not column.primary_key:
        return None
    if isinstance(column.type, JSON):
        return {"名": [1.5, None, 2**60, "\n"], "a": nulls}
    if isinstance(column.type, (Moment, Amount)):
        return datetime(2026, 3, 1, 2, 3, 4, 56, UTC) if isinstance(column.type, Moment) else Decimal("0.10")
    samples = {bool: nulls, int: 7 + nulls, bytes: b"\0\xff\n", date: date(2026, 2, 1 + nulls), float: 0.1}
    return samples.get(column.type.python_type, f"'\"\\\r\n\u2028茶 {nulls}")


async def test_every_column_of_every_table_comes_through_both_databases(tmp_path, postgresql_url):
    revision, tables = records.revisions()[0], [t for t in metadata.sorted_tables if t.name not in records.LEFT_OUT]
    assert {table.name for table in tables} == records.tables_at(revision).keys()

    def fill(connection):
        for table in tables:
            connection.execute(
                insert(table), [{c.name: sample_of(c, nulls) for c in table.c} for nulls in (False, True)]
            )

    places = [
        Operator(tmp_path, database_url=url)
        for url in (f"sqlite:///{tmp_path}/1.db", servers.new_database(postgresql_url), f"sqlite:///{tmp_path}/2.db")
    ]
    for place in places:
        await place.write(records.upgrade)
    await places[0].write(fill)
    for source, target in pairwise(places):
        parts = await source.write(lambda connection: list(records.dump(connection, revision)))
        await target.write(lambda connection, parts=parts: records.load(connection, revision, parts))
        assert await target.tables() == await source.tables()
    assert await places[2].write(lambda connection: list(records.dump(connection, revision))) == parts


async def test_nothing_that_was_open_in_the_backup_is_applied_again(new_place, tmp_path):
    here, there, path = new_place(), new_place(), tmp_path / "backup"
    async with meta.Mock() as platform:
        first, second = platform.add_campaign("One"), platform.add_campaign("Two")
        async with run_without_reports(here.home, **here.settings) as product:
            owner = await product.workspace()
            account, mandate = await connect(owner, platform), await mandates.grant(owner)
            stop_loss = await mandates.grant(owner, stop_loss={"spend": 500, "currency": account["currency"]})
            pending = await owner.propose(set_budget(700, "c2"))
            scheduled = await owner.post("/approvals", {"changes": [set_budget(800, "c2")], "run_at": mandates.day(9)})
            (await owner.decide(scheduled["id"], "approve")).ok()
            platform.fail_next("timeout")
            (await owner.decide(executing := await owner.propose(set_budget(600)), "approve")).ok()

            async def is_being_written():
                return any(fault for *_, fault in platform.calls)

            await eventually(is_being_written)
            await here.output("backup", path, "--with-key")
        # What happened after the backup: the write arrived, and someone put it back.
        platform.change(first, daily_budget=500)
        writes, workspace_id = len(platform.writes), owner.workspace_id

        said = await there.output("restore", path)
        counts = ("cancelled: 2", "unknown outcome: 1", "read-only: 1", "mandates revoked: 1", "stop-losses revoked: 1")
        assert all(line in said for line in counts)
        assert f"Warning: No stop-loss protects Shop ({workspace_id}) now" in said
        assert await there.troubles() == (1, {"approvals": "warning"})
        async with run_without_reports(there.home, **there.settings) as product:
            assert (await Client(product.origin, owner.token).call("GET", "/session")).status == 401
            link = await there.but(public_url=product.origin).output("link", "--email", await email_of(there))
            owner = Client(product.origin)
            await owner.post("/session/link", {"secret": link.strip().partition("#")[2]})
            assert (await owner.decide(pending, "approve")).status == 409
            assert [(await owner.get(each))["state"] for each in (mandate, stop_loss)] == ["revoked", "revoked"]
            assert not (await owner.get(f"/ad-accounts/{account['id']}"))["writes_enabled"]

            async def told():
                others = ("Outcome unknown", "Revoked by a restore", "Restored from a backup")
                others += ("A stop-loss no longer protects you: Steady", "No stop-loss protects your ads")
                titles = str(await owner.get("/notices"))
                return titles.count("Cancelled by a restore") == 2 and all(each in titles for each in others)

            await eventually(told)
            (await allow_writes(owner, account)).ok()
            await sync(owner, account)
            for approval_id in (pending, scheduled["id"], executing):  # as a broker that was not emptied may hold
                await product.runtime.bus.publish(ChangeApproved(workspace_id=workspace_id, approval_id=approval_id))
            await owner.apply(set_budget(550))  # the unfinished one does not hold up its campaign
            statuses = [
                (await owner.get(f"/approvals/{each}"))["status"] for each in (pending, scheduled["id"], executing)
            ]
            assert statuses == ["cancelled", "cancelled", "unknown"]
            assert (len(platform.writes), platform[first].daily_budget, platform[second].daily_budget) == (
                writes + 1,
                550,
                500,
            )
            assert (await owner.get("/audit/verification"))["sound"]


async def email_of(operator):
    return await operator.write(lambda connection: connection.scalar(select(metadata.tables["users"].c.email)))


async def test_waiting_orders_are_dropped_and_waiting_erasures_kept(old, new_place, tmp_path):
    here, there = new_place(), new_place()
    await here.output("restore", old)
    waiting = [wrap(ChangeApproved(workspace_id="w", approval_id="a")), wrap(ChatDeleted(workspace_id="w"))]
    rows = [{"id": each.id, "envelope": each.SerializeToString(), "created_at": datetime.now(UTC)} for each in waiting]
    await here.write(lambda connection: connection.execute(insert(outbox), rows))
    await here.output("backup", tmp_path / "backup")
    assert "orders dropped: 1" in await there.output(
        "restore", tmp_path / "backup", "--key-file", here.home / "secret.key"
    )
    kept = await there.write(lambda connection: connection.scalars(select(outbox.c.id)).all())
    assert [each.id in kept for each in waiting] == [False, True]

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from sqlalchemy import JSON, Boolean, Column, LargeBinary, MetaData, String, Table, bindparam, create_engine, select
from sqlalchemy.exc import IntegrityError

from adsteward.db.database import Database, insert_new
from adsteward.db.prepared import Prepared, Remembered
from adsteward.db.schema import Amount, Moment
from tests.support.api import eventually

things = Table(
    "things",
    MetaData(),
    Column("id", String, primary_key=True),
    Column("amount", Amount),
    Column("at", Moment),
    Column("flag", Boolean, nullable=False, default=True),
    Column("details", JSON, default={"a": 1}),
    Column("blob", LargeBinary),
)
THING = select(things, (~things.c.flag).label("off")).where(things.c.id == bindparam("id"))

_TEXT = st.text(st.characters(codec="utf-8"))
_VALUES = st.fixed_dictionaries(
    {"id": _TEXT},
    optional={
        "amount": st.none() | st.decimals(-(10**12), 10**12, places=4),
        "at": st.none() | st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1), timezones=st.timezones()),  # noqa: DTZ001
        "flag": st.booleans(),
        "details": st.none() | st.dictionaries(_TEXT, st.lists(st.integers(0, 9))),
        "blob": st.none() | st.binary(),
    },
)


@pytest.fixture
async def db(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/records.db")) as db:
        await db.write(things.create)
        yield db


@seed(1)
@settings(max_examples=50, deadline=None)
@given(_VALUES)
def test_it_stores_and_loads_what_sqlalchemy_does(values):
    stored = []
    for write in (lambda c: c.execute(things.insert(), values), lambda c: insert_new(c, things, **values)):
        with create_engine("sqlite://").connect() as connection:
            things.create(connection)
            write(connection)
            stored.append(connection.exec_driver_sql("SELECT * FROM things").all())
            [row] = Prepared(THING).rows(connection, id=values["id"])
            assert row._asdict() == connection.execute(THING, {"id": values["id"]}).one()._asdict()
    assert stored[0] == stored[1]


async def test_a_wrong_name_or_value_is_an_error(db):
    with pytest.raises(TypeError, match="no value"):
        await db.read(Prepared(THING).rows)
    with pytest.raises(IntegrityError):
        await db.write(insert_new, things, id="a", flag=None)


async def test_what_is_remembered_follows_every_change(db):
    amounts = Remembered(THING, lambda row: [row.amount])
    assert await db.read(amounts.read, id="a") == []
    await db.write(insert_new, things, id="a", amount=Decimal("1.50"))
    [first], [again] = await db.read(amounts.read, id="a"), await db.read(amounts.read, id="a")
    assert first is again
    assert await db.read(amounts.read, id="b") == []
    await db.write(lambda connection: connection.execute(things.update().values(amount=Decimal(2))))
    assert await db.read(amounts.read, id="a") == [[Decimal(2)]]


async def test_a_failed_write_leaves_nothing_for_the_next_to_commit(db):
    def fail(connection):
        insert_new(connection, things, id="undone")
        raise ValueError("no")

    with pytest.raises(ValueError, match="no"):
        await db.write(fail)
    await db.write(insert_new, things, id="kept", at=datetime.now(UTC))
    assert await db.read(lambda connection: connection.scalars(select(things.c.id)).all()) == ["kept"]


async def test_a_note_waits_on_the_thread_while_another_process_writes(db):
    with closing(sqlite3.connect(db.url.database, isolation_level=None)) as other:
        assert await db.jot(insert_new, things, id="at once")
        other.execute("BEGIN IMMEDIATE")
        waiting = asyncio.ensure_future(db.jot(insert_new, things, id="later"))
        await until_a_job_waits(db)
        other.execute("COMMIT")
        assert await waiting
        assert other.execute("SELECT count(*) FROM things").fetchone() == (2,)


async def test_notes_that_wait_together_each_get_their_own_result(db):
    with closing(sqlite3.connect(db.url.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        first = asyncio.ensure_future(db.jot(insert_new, things, id="a"))
        await until_a_job_waits(db)
        given_up, *others = (asyncio.ensure_future(db.jot(insert_new, things, id=name)) for name in "bacc")
        await asyncio.sleep(0)
        given_up.cancel()
        assert db.jobs == 1
        other.execute("COMMIT")
        assert await asyncio.gather(first, *others) == [True, False, True, False]


async def test_a_note_that_fails_does_not_fail_later_ones(db):
    with closing(sqlite3.connect(db.url.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        busy = asyncio.ensure_future(db.write(insert_new, things, id="a"))
        await until_a_job_waits(db)
        failing = asyncio.ensure_future(db.jot(lambda _: 1 / 0))
        await until_a_job_waits(db, 2)
        later = asyncio.ensure_future(db.jot(insert_new, things, id="b"))
        other.execute("COMMIT")
        assert await asyncio.gather(busy, later) == [True, True]
        assert isinstance(failing.exception(), ZeroDivisionError)


async def until_a_job_waits(db, count=1):
    async def waits():
        return db.jobs == count

    await eventually(waits)


@pytest.mark.parametrize("way", ["read", "scan", "write"])
async def test_a_result_that_is_left_half_read_holds_no_snapshot(db, way):
    def fail_halfway(connection):
        for row in (_result := connection.execute(select(things))):
            raise ValueError(row.id)

    for name in "abc":
        await db.write(insert_new, things, id=name)
    with pytest.raises(ValueError, match="a") as _kept_as_a_log_would:
        await getattr(db, way)(fail_halfway)
    await db.jot(insert_new, things, id="d")
    await db.write(insert_new, things, id="e")
    for read in (db.read, db.scan):
        assert await read(lambda connection: connection.scalars(select(things.c.id)).all()) == [*"abcde"]

import subprocess
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import select

from adsteward.errors import Conflict
from adsteward_memory import erasing, queries, window
from adsteward_memory.tables import deleted_chats
from adsteward_memory.tools import OFFER_STANDS, TOOLS


async def fill(user, word="zeppelin"):
    await user.adds(f"We sell {word}s")
    await user.says(f"Plan the {word} launch")


async def erase(user, **what):
    return await user.client.post("/erasures", what)


async def delete_chat(user):
    assert (await user.client.call("DELETE", f"/chats/{user.key().chat_id}")).status == 204


def files_holding(folder, text):
    """In a process of its own: closing a database file here would drop SQLite's locks on it."""
    return subprocess.run(["grep", "-rlF", text, folder], capture_output=True, text=True).stdout.split()


@pytest.mark.parametrize(("memories", "chats"), [(True, False), (False, True), (True, True)])
async def test_an_erasure_takes_what_was_asked_for_from_that_user_alone(any_user, memories, chats):
    colleague = await any_user.colleague()
    for person in (any_user, colleague):
        await fill(person)
    erasure = await erase(any_user, memories=memories, chats=chats)
    assert erasure["completed_at"]
    assert bool(await any_user.memories()) == bool(await any_user.memories("zeppelin")) == (not memories)
    assert bool(await any_user.chats()) == (not chats)
    assert bool(await queries.recent_turns(any_user.product.runtime, any_user.key())) == (not chats)
    assert (await colleague.memories("zeppelin"), len(await colleague.chats())) == (["We sell zeppelins"], 1)
    assert await any_user.client.get("/erasures/latest") == erasure
    assert await colleague.client.get("/erasures/latest") is None


async def test_no_trace_is_left_in_the_files_of_sqlite_or_qdrant(user):
    runtime = user.product.runtime
    await fill(await user.colleague())
    await fill(user, "xylophone")
    await user.waits()
    await runtime.search.run(lambda store: [store.delete(name, []) for name in store.collections()])  # which flushes

    def traces():
        in_sqlite = [
            name for name in files_holding(runtime.settings.home, "xylophone") if runtime.db.url.database in name
        ]
        return in_sqlite, files_holding(runtime.settings.home / "qdrant", user.key().owner.key)

    assert all(traces())
    await erase(user, memories=True, chats=True)
    assert traces() == ([], [])


async def test_the_tool_only_asks_and_no_model_can_confirm(user):
    await fill(user)
    asked = await user.tool("request_erasure", "zh", memories=True, chats=False)
    assert (asked.outcome, asked.offer.binding, await user.memories()) == ("clarify", True, ["We sell zeppelins"])
    assert [tool.name for tool in TOOLS if not tool.for_models] == [asked.offer.call.name]
    done = await user.tool(asked.offer.call.name, "zh", **asked.offer.call.arguments)
    assert (
        done.text
        == "你在这个工作区的长期记忆已清除。你的聊天记录仍然保留。审计日志和审批记录会保留，其中包含提交过的变更。"
    )
    assert await user.memories() == []


async def test_a_late_yes_erases_nothing(user):
    await fill(user)
    call = (await user.tool("request_erasure", memories=True, chats=True)).offer.call
    user.product.clock.offset += OFFER_STANDS + timedelta(seconds=1)
    assert (await user.tool(call.name, **call.arguments)).outcome == "declined"
    assert await user.memories() == ["We sell zeppelins"]


async def test_an_erasure_of_nothing_is_refused(user):
    assert (await user.client.call("POST", "/erasures", {})).status == 422


async def test_a_turn_in_flight_brings_nothing_back(any_user):
    await any_user.says("hello")
    slow, slower = any_user.asks("remember the zeppelin"), any_user.asks("and the kumquat")
    await erase(any_user, memories=True, chats=True)
    with pytest.raises(Conflict):
        await any_user.tool("remember", turn_id=slow.id, text="zeppelin")
    await any_user.finishes(slow)
    assert await any_user.chats() == []
    await any_user.says("a fresh start")
    await any_user.finishes(slower)
    recent = await queries.recent_turns(any_user.product.runtime, any_user.key())
    assert [turn.question for turn in recent] == ["a fresh start"]


async def test_a_turn_in_flight_does_not_bring_back_a_deleted_chat(any_user):
    await any_user.says("hello")
    slow, slower = any_user.asks("plan the zeppelin launch"), any_user.asks("and the kumquat")
    await delete_chat(any_user)
    await any_user.finishes(slow)
    assert await any_user.chats() == []
    await any_user.says("a fresh start")
    await any_user.finishes(slower)
    recent = await queries.recent_turns(any_user.product.runtime, any_user.key())
    assert [turn.question for turn in recent] == ["a fresh start"]
    await delete_chat(any_user)
    assert await any_user.chats() == []


async def test_an_erasure_takes_over_from_the_record_of_a_deleted_chat(any_user):
    await any_user.says("hello")
    slow = any_user.asks("plan the zeppelin launch")
    await delete_chat(any_user)
    await erase(any_user, chats=True)
    await any_user.finishes(slow)
    assert await any_user.chats() == []
    records = select(deleted_chats).where(queries.owned_by(any_user.key().owner, deleted_chats))
    assert await any_user.product.runtime.db.read(lambda connection: connection.execute(records).all()) == []


@pytest.mark.parametrize("remove", [partial(erase, chats=True), delete_chat], ids=["erased", "deleted"])
async def test_a_window_that_was_being_refilled_does_not_come_back(user, monkeypatch, remove):
    runtime = user.product.runtime
    await user.says("Plan the zeppelin launch")
    read = runtime.db.read

    async def read_then_erase(work, *arguments):
        result = await read(work, *arguments)
        if work is queries.latest_records:
            await remove(user)
        return result

    monkeypatch.setattr(runtime.db, "read", read_then_erase)
    await window.refill(runtime, user.key())
    assert not await runtime.redis.exists(user.key().window)


async def test_an_erasure_that_arrives_late_spares_what_was_made_since(user, monkeypatch):
    runtime = user.product.runtime
    await user.adds("We sell zeppelins")
    await user.says("Plan the zeppelin launch", skills=["weekly-review"])
    monkeypatch.setattr(erasing, "WAIT_SECONDS", 0)
    monkeypatch.setattr(runtime.outbox, "add", lambda connection, event: None)  # the bus loses it
    await erase(user, memories=True, chats=True)
    await fill(user, "kumquat")
    user.product.clock.offset += erasing.OVERDUE_AFTER
    await erasing.finish_overdue(runtime)
    assert (await user.memories(), await user.chats()) == (["We sell kumquats"], ["Plan the kumquat launch"])
    assert await runtime.db.read(queries.loaded_skills, user.key()) == []


async def test_while_qdrant_is_down_the_reply_does_not_claim_to_be_done(user, qdrant_down, monkeypatch):
    await fill(user)
    qdrant_down()
    monkeypatch.setattr(erasing, "WAIT_SECONDS", 0.3)
    erasure = await erase(user, memories=True)
    assert erasure["completed_at"] is None
    assert "not finished" in erasure["summary"]
    monkeypatch.undo()
    user.product.clock.offset += erasing.OVERDUE_AFTER
    await erasing.finish_overdue(user.product.runtime)
    assert "have been erased" in (await user.client.get("/erasures/latest"))["summary"]

"""Bringing Qdrant in line with SQL. Words go first, since they are quick and need no model."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    bindparam,
    case,
    delete,
    exists,
    func,
    or_,
    select,
    update,
)

from adsteward.db.database import insert_new
from adsteward.errors import Unavailable
from adsteward.runtime import Runtime
from adsteward.search.corpus import Corpus, Passage, Scope
from adsteward.search.embedder import Embedder
from adsteward.search.store import Point, Store
from adsteward.search.tables import BY_WORDS, NOT_INDEXED, passages, stale_points
from adsteward.search.terms import passage_terms

SWEEP_SECONDS = 1
AUDIT_SECONDS = 300
LEASE_SECONDS = 90
UPSERT_BATCH = 200
WORDS_BATCH = 500
EMBED_BATCH = 10
"""Some vendors take no more in one request."""
DELETE_BATCH = 10_000
LEFT_TO_ITS_WRITER = timedelta(seconds=5)
"""So that a sweep and a request don't both embed a new passage."""

Rows = Sequence[Row[*tuple[Any, ...]]]

# An idle sweep asks only this, and building a statement costs more than running it.
_IS_BEHIND = select(
    exists().where(stale_points.c.corpus == bindparam("corpus"))
    | exists().where(passages.c.corpus == bindparam("corpus"), passages.c.indexed < bindparam("wanted"))
    | exists().where(passages.c.corpus == bindparam("corpus"), passages.c.indexed > bindparam("wanted"))
)


def keep_up(runtime: Runtime, corpus: Corpus) -> None:
    """Catch up in the background after an outage, a crash, a change of model or the loss of the index."""
    next_audit = 0.0

    async def sweep() -> None:
        nonlocal next_audit
        with suppress(Unavailable):  # it has been logged, and SQL remembers what is left to do
            if time.monotonic() >= next_audit:
                await audit(runtime, corpus)
                next_audit = time.monotonic() + AUDIT_SECONDS
            if await runtime.db.read(_is_behind, corpus, runtime.search.embedder):
                await catch_up(runtime, corpus)

    runtime.tasks.every(SWEEP_SECONDS, sweep)


async def index_now(runtime: Runtime, corpus: Corpus, scope: Scope, *sources: str) -> None:
    """Make sources findable by their words, and short ones by meaning too. The sweep does whatever this can't."""
    which = (*corpus.within(scope), passages.c.source.in_(sources))
    with suppress(Unavailable):
        # Filtered here, since SQLite would choose the index on `indexed` and read every waiting passage.
        rows = await runtime.db.read(_read, select(passages).where(*which))
        new = [row for row in rows if row.indexed == NOT_INDEXED]
        for start in range(0, len(new), UPSERT_BATCH):
            await _index_words(runtime, corpus, new[start : start + UPSERT_BATCH])
        if new:
            await _index_meaning(runtime, corpus, new[:UPSERT_BATCH])


async def catch_up_words(runtime: Runtime, corpus: Corpus) -> None:
    """Once this returns, all that was written before can be found by its words. Raises `Unavailable`."""
    waiting = _first(WORDS_BATCH, passages.c.corpus == corpus.name, passages.c.indexed == NOT_INDEXED)
    async with runtime.search.indexing[corpus.name]:
        while rows := await runtime.db.read(_read, waiting):
            await _index_words(runtime, corpus, rows)


async def catch_up(runtime: Runtime, corpus: Corpus) -> None:
    await delete_stale(runtime, corpus)
    embedder, indexed = runtime.search.embedder, passages.c.indexed
    in_corpus = passages.c.corpus == corpus.name
    # Two ranges can be read from an index, where `!=` can't.
    by_other_means = or_(
        in_corpus & (indexed > NOT_INDEXED) & (indexed < embedder.key), in_corpus & (indexed > embedder.key)
    )
    while True:
        await catch_up_words(runtime, corpus)
        waiting = _first(UPSERT_BATCH, by_other_means, passages.c.added_at < runtime.now() - LEFT_TO_ITS_WRITER)
        if embedder.state == "off" or not await runtime.db.read(_read, waiting.limit(1)) or not embedder.start():
            return
        lease = runtime.redis.lock(f"embedding:{corpus.name}", timeout=LEASE_SECONDS, thread_local=False)
        if not await lease.acquire(blocking=False):  # another replica is at it
            return
        try:
            await _index_meaning(runtime, corpus, await runtime.db.read(_read, waiting))
        finally:
            await lease.release()


async def delete_stale(runtime: Runtime, corpus: Corpus) -> None:
    stale = select(stale_points.c.id).where(stale_points.c.corpus == corpus.name).limit(DELETE_BATCH)
    while ids := [row.id for row in await runtime.db.read(_read, stale)]:
        await _in_each_collection(runtime, corpus, lambda store, name: store.delete(name, ids))
        await runtime.db.write(_forget_stale, corpus, ids)


async def purge(runtime: Runtime, corpus: Corpus) -> None:
    """Take what has been removed out of Qdrant, and out of its files. Raises `Unavailable` if that is not done."""
    await delete_stale(runtime, corpus)
    await _in_each_collection(runtime, corpus, lambda store, name: store.compact(name))


async def audit(runtime: Runtime, corpus: Corpus) -> None:
    """If Qdrant has fewer points than SQL says that it was given, give it all of them again."""
    await delete_stale(runtime, corpus)  # or they would make up the number
    key, in_corpus = runtime.search.embedder.key, passages.c.corpus == corpus.name
    if await _lacks_points(runtime, corpus.collection(BY_WORDS), in_corpus & (passages.c.indexed > NOT_INDEXED)):
        await runtime.db.write(_set_back, in_corpus, NOT_INDEXED)
    elif await _lacks_points(runtime, corpus.collection(key), embedded := in_corpus & (passages.c.indexed == key)):
        await runtime.db.write(_set_back, embedded, BY_WORDS)


async def _lacks_points(runtime: Runtime, collection: str, given: ColumnElement[bool]) -> bool:
    async def expected() -> int:
        return int((await runtime.db.read(_read, select(func.count()).where(given)))[0][0])

    # Counted before and after, so that neither a write nor a removal in between looks like a loss.
    before = await expected()
    return bool(before) and await runtime.search.run(lambda s: s.count(collection)) < min(before, await expected())


async def _index_words(runtime: Runtime, corpus: Corpus, rows: Rows) -> None:
    def upsert(store: Store) -> None:
        points = [
            Point(row.id, row.scope, row.kind, passage_terms(_searched(row), corpus.typical_terms), row.facets)
            for row in rows
        ]
        store.upsert(corpus.collection(BY_WORDS), points)

    await runtime.search.run(upsert)
    await runtime.db.write(_record, corpus, [row.id for row in rows], BY_WORDS)


async def _index_meaning(runtime: Runtime, corpus: Corpus, rows: Rows) -> None:
    """Those of the rows that have a vector already, and a few that have none."""
    embedder = runtime.search.embedder
    vectors = {row.digest: row.vector for row in rows if row.embedded_by == embedder.key}
    lacking = [row for row in rows if row.digest not in vectors][:EMBED_BATCH]
    texts = {row.digest: _searched(row) for row in lacking}
    if texts and (embedded := await embedder.passages(list(texts.values()))) is not None:
        fresh = {content: vector.astype(np.float16).tobytes() for content, vector in zip(texts, embedded, strict=True)}
        await runtime.db.write(_keep_vectors, embedder.key, fresh)
        vectors |= fresh
    points = [
        Point(
            row.id, row.scope, row.kind, np.frombuffer(vectors[row.digest], np.float16).astype(np.float32), row.facets
        )
        for row in rows
        if row.digest in vectors
    ]

    def upsert(store: Store) -> None:
        for name in set(_collections(store, corpus)) - {corpus.collection(BY_WORDS), corpus.collection(embedder.key)}:
            store.drop(name)  # an earlier model's
        store.upsert(corpus.collection(embedder.key), points)

    if points:
        await runtime.search.run(upsert)
        await runtime.db.write(_record, corpus, [point.id for point in points], embedder.key)


async def _in_each_collection(runtime: Runtime, corpus: Corpus, work: Callable[[Store, str], None]) -> None:
    def run(store: Store) -> None:
        for name in _collections(store, corpus):
            work(store, name)

    await runtime.search.run(run)


def _collections(store: Store, corpus: Corpus) -> list[str]:
    return [name for name in store.collections() if name.rpartition("-")[0] == corpus.name]


def _searched(row: Row[*tuple[Any, ...]]) -> str:
    return Passage(row.text, row.kind, row.title, row.section).searched


def _first(count: int, *conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return select(passages).where(*conditions).limit(count)


def _is_behind(connection: Connection, corpus: Corpus, embedder: Embedder) -> bool:
    wanted = BY_WORDS if embedder.state == "off" else embedder.key
    return bool(connection.scalar(_IS_BEHIND, {"corpus": corpus.name, "wanted": wanted}))


def _read(connection: Connection, statement: Select[*tuple[Any, ...]]) -> Rows:
    return connection.execute(statement).all()


def _keep_vectors(connection: Connection, model_key: str, vectors: dict[str, bytes]) -> None:
    connection.execute(
        update(passages).where(passages.c.digest == bindparam("content")),
        [{"content": content, "embedded_by": model_key, "vector": vector} for content, vector in vectors.items()],
    )


def _record(connection: Connection, corpus: Corpus, ids: list[str], indexed: str) -> None:
    # Words that arrive late must not undo the record of a meaning.
    already = passages.c.indexed != NOT_INDEXED
    value = case((already, passages.c.indexed), else_=BY_WORDS) if indexed == BY_WORDS else indexed
    marked = update(passages).where(passages.c.id.in_(ids)).values(indexed=value).returning(passages.c.id)
    # A passage that was removed while it was being indexed has just had its point put back.
    for removed in set(ids) - set(connection.scalars(marked)):
        insert_new(connection, stale_points, corpus=corpus.name, id=removed)


def _set_back(connection: Connection, which: ColumnElement[bool], indexed: str) -> None:
    connection.execute(update(passages).where(which).values(indexed=indexed))


def _forget_stale(connection: Connection, corpus: Corpus, ids: list[str]) -> None:
    connection.execute(delete(stale_points).where(stale_points.c.corpus == corpus.name, stale_points.c.id.in_(ids)))

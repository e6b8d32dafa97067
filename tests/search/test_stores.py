"""One contract for Qdrant Edge and for qdrant-client over HTTP."""

import uuid
from contextlib import closing

import numpy as np
import pytest

from adsteward.search import edge
from adsteward.search.edge import EdgeStore
from adsteward.search.facets import Facets, Filter
from adsteward.search.store import Among, Point
from adsteward.search.terms import passage_terms, query_terms
from tests.support import servers


@pytest.fixture(scope="module")
def server_store():
    from adsteward.search.server import ServerStore  # slow, and every process would import it to collect

    with servers.qdrant() as url, closing(ServerStore(url, None)) as opened:
        yield opened


@pytest.fixture(params=["edge", "client"])
def store(request, tmp_path):
    if request.param == "edge":
        with closing(EdgeStore(tmp_path)) as opened:
            yield opened
    else:
        yield (shared := request.getfixturevalue("server_store"))
        for collection in shared.collections():
            shared.drop(collection)


def add(store, *texts, scope="a", kind=""):
    points = [Point(str(uuid.uuid4()), scope, kind, passage_terms(text, 10)) for text in texts]
    store.upsert("words", points)
    return [point.id for point in points]


def search(store, query, kind=None):
    return store.nearest("words", query_terms(query), Among(["a"], kind), 10)


def test_a_collection_that_does_not_exist_is_empty(store):
    assert (search(store, "refund"), store.count("words"), store.collections()) == ({}, 0, [])


def test_a_search_sees_only_its_scopes_and_kind(store):
    [policy], [guide] = add(store, "refund", kind="policy"), add(store, "refund", kind="guide")
    add(store, "refund", scope="b", kind="policy")
    assert set(search(store, "refund")) == {policy, guide}
    assert set(search(store, "refund", "policy")) == {policy}


def test_what_others_store_does_not_move_a_score(store):
    add(store, "refund policy", "shipping policy")
    before = search(store, "refund policy")
    add(store, *["refund"] * 20, scope="b")
    assert search(store, "refund policy") == pytest.approx(before)


def test_vectors_score_their_cosine(store):
    near, far = (Point(str(uuid.uuid4()), "a", "", np.float32(vector)) for vector in ([0.8, 0.6], [0, 1]))
    store.upsert("meaning", [near, far])
    scores = store.nearest("meaning", np.float32([1, 0]), Among(["a"]), 10)
    assert scores == pytest.approx({near.id: 0.8, far.id: 0}, abs=0.001)


def test_a_search_among_ids_sees_no_others_and_rounded_vectors_keep_their_order(store):
    vectors = np.linalg.qr(np.random.default_rng(0).standard_normal((384, 3)))[0].T.astype(np.float32)
    nearest, near, far = (Point(str(uuid.uuid4()), "a", "", vector) for vector in vectors)
    store.upsert("products-meaning", [nearest, near, far])
    scores = store.nearest(
        "products-meaning", 0.8 * vectors[0] + 0.6 * vectors[1], Among(["a"], ids=[near.id, far.id]), 9
    )
    assert scores == pytest.approx({near.id: 0.6, far.id: 0}, abs=0.002)


def test_deleted_points_and_dropped_collections_are_gone(store):
    deleted, kept = add(store, "refund one", "refund two")
    store.delete("words", [deleted, str(uuid.uuid4())])
    store.compact("words")
    assert (list(search(store, "refund")), store.count("words")) == ([kept], 1)
    store.drop("words")
    assert store.collections() == []


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("refunded", "Refunds take five days"),
        ("CAFE", "We supply cafés"),
        ("c2’s target", "The target for c2 is 45"),
        ("怎么退货", "七天内可以无理由退货"),
        ("無理由退貨", "七天内可以无理由退货"),
        ("ｃ１目标", "c1的目标是30"),
        ("我的猫呢", "店里养了一只猫"),
    ],
)
def test_words_match_across_endings_accents_and_scripts(store, query, best):
    texts = ["Refunds take five days", "We supply cafés", "The target for c2 is 45", "The target for c3 is 45"]
    texts += ["七天内可以无理由退货", "我们的物流三天内发货", "c1的目标是30", "店里养了一只猫"]
    by_id = dict(zip(add(store, *texts), texts, strict=True))
    assert by_id[next(iter(search(store, query)))] == best


def test_one_shared_character_is_not_a_match(store):
    add(store, "我们的物流三天内发货")
    assert search(store, "量子物理是什么") == {}


def test_a_damaged_edge_collection_is_set_aside_to_be_made_again(tmp_path):
    with closing(EdgeStore(tmp_path)) as store:
        add(store, "refund")
    for path in tmp_path.rglob("*.json"):
        path.write_text("{")
    with closing(EdgeStore(tmp_path)) as store:
        [added] = add(store, "refund")
        assert list(search(store, "refund")) == [added]


def test_an_edge_folder_that_is_in_use_is_refused_and_left_alone(tmp_path):
    with closing(EdgeStore(tmp_path)) as store:
        [added] = add(store, "refund")
        with pytest.raises(TimeoutError):
            EdgeStore(tmp_path)
        assert list(search(store, "refund")) == [added]


def stock(store, count):
    """Point n is the nth nearest to `TOWARDS`, costs n, and is odd or even."""
    points = [
        Point(
            str(uuid.uuid4()),
            "a",
            "",
            np.array([np.cos(n / count), np.sin(n / count)], np.float32),
            Facets(("odd" if n % 2 else "even",), (("price", n),)).payload(),
        )
        for n in range(count)
    ]
    store.upsert("stock", points)
    return {point.id: n for n, point in enumerate(points)}


TOWARDS = np.array([0, -1], np.float32)


@pytest.mark.parametrize("broad", [0, 1000], ids=["broad", "narrow"])
@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (Filter(one_of_each=[["odd", "prime"]]), [1, 3]),
        (Filter(none_of=["odd"], ranges={"price": (3, None)}), [4, 6]),
        (Filter(ranges={"price": (28, 28)}), [28]),
        (Filter(ranges={"weight": (0, None)}), []),
    ],
)
def test_a_filter_finds_the_nearest_that_pass_however_far_they_are(store, monkeypatch, broad, where, expected):
    monkeypatch.setattr(edge, "BROAD_FILTER", broad)
    numbers = stock(store, 30)
    assert [numbers[point] for point in store.nearest("stock", TOWARDS, Among(["a"], filter=where), 2)] == expected


def test_facets_are_sorted_by_and_counted(store):
    stock(store, 5)
    odd = Among(["a"], filter=Filter(one_of_each=[["odd"]]))
    assert list(store.ordered("stock", odd, "price", True, 5).values()) == [3, 1]
    assert store.ordered("stock", odd, "weight", True, 5) == store.labels("stock", Among(["b"]), 5) == {}
    assert store.labels("stock", Among(["a"]), 5) == {"even": 3, "odd": 2}


def test_a_collection_that_another_process_has_just_made_is_used(server_store, monkeypatch):
    add(server_store, "refund")
    with monkeypatch.context() as patch:
        patch.setattr(server_store, "_exists", lambda _: False)
        add(server_store, "shipping")
    assert server_store.count("words") == 2
    server_store.drop("words")

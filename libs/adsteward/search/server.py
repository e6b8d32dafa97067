"""A Qdrant server, through qdrant-client."""

from collections.abc import Sequence
from http import HTTPStatus

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import UnexpectedResponse

from adsteward.search.facets import LABELS, number_field
from adsteward.search.store import Among, Point, Scores, Vector
from adsteward.search.terms import Terms

TIMEOUT_SECONDS = 10

_VECTOR = "vector"
_PREFIX = "adsteward-"


class ServerStore:
    def __init__(self, url: str, api_key: str | None) -> None:
        self._client = QdrantClient(url, api_key=api_key, timeout=TIMEOUT_SECONDS, check_compatibility=False)

    def collections(self) -> list[str]:
        names = (collection.name for collection in self._client.get_collections().collections)
        return [name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)]

    def upsert(self, collection: str, points: Sequence[Point]) -> None:
        if not self._exists(collection):
            self._create(_PREFIX + collection, points[0].vector)
        if fields := {field for point in points for field in point.facets}:
            for field in fields - self._client.get_collection(_PREFIX + collection).payload_schema.keys():
                schema = models.PayloadSchemaType.KEYWORD if field == LABELS else models.PayloadSchemaType.FLOAT
                self._client.create_payload_index(_PREFIX + collection, field, schema)
        converted = [
            models.PointStruct(id=point.id, vector={_VECTOR: _vector(point.vector)}, payload=point.payload)
            for point in points
        ]
        self._client.upsert(_PREFIX + collection, converted)

    def nearest(self, collection: str, vector: Vector | Terms, among: Among, limit: int) -> Scores:
        if not self._exists(collection):
            return {}
        rarity = models.SearchParams(idf=models.IdfCorpusParams(corpus=_filter(Among(among.scopes))))
        found = self._client.query_points(
            _PREFIX + collection,
            _vector(vector),
            using=_VECTOR,
            query_filter=_filter(among),
            search_params=rarity if isinstance(vector, Terms) else None,
            limit=limit,
            with_payload=False,
        )
        return {str(point.id): point.score for point in found.points}

    def ordered(self, collection: str, among: Among, number: str, descending: bool, limit: int) -> Scores:
        if not self._any_has(collection, field := number_field(number)):
            return {}
        order = models.OrderBy(key=field, direction=models.Direction.DESC if descending else models.Direction.ASC)
        found, _ = self._client.scroll(_PREFIX + collection, _filter(among), limit, order, with_payload=[field])
        return {str(point.id): point.payload[field] for point in found if point.payload}

    def labels(self, collection: str, among: Among, limit: int) -> dict[str, int]:
        if not self._any_has(collection, LABELS):
            return {}
        hits = self._client.facet(_PREFIX + collection, LABELS, _filter(among), limit).hits
        return {str(hit.value): hit.count for hit in hits if hit.count}

    def count(self, collection: str) -> int:
        return self._client.count(_PREFIX + collection).count if self._exists(collection) else 0

    def delete(self, collection: str, ids: Sequence[str]) -> None:
        self._client.delete(_PREFIX + collection, models.PointIdsList(points=list(ids)))

    def compact(self, collection: str) -> None:
        """A server vacuums by itself, and has no call that makes it."""

    def drop(self, collection: str) -> None:
        self._client.delete_collection(_PREFIX + collection)

    def close(self) -> None:
        self._client.close()

    def _exists(self, collection: str) -> bool:
        """Asked every time, since another process may have made or dropped it."""
        return self._client.collection_exists(_PREFIX + collection)

    def _any_has(self, collection: str, field: str) -> bool:
        """Otherwise it may have no index, and the server would refuse to sort or count by it."""
        has = models.Filter(must_not=[models.IsEmptyCondition(is_empty=models.PayloadField(key=field))])
        return self._exists(collection) and bool(self._client.scroll(_PREFIX + collection, has, 1)[0])

    def _create(self, name: str, example: Vector | Terms) -> None:
        dense, sparse = {}, {}
        if isinstance(example, Terms):
            sparse[_VECTOR] = models.SparseVectorParams(modifier=models.Modifier.IDF)
        else:
            dense[_VECTOR] = models.VectorParams(
                size=len(example), distance=models.Distance.DOT, datatype=models.Datatype.FLOAT16
            )
        try:
            self._client.create_collection(name, vectors_config=dense, sparse_vectors_config=sparse)
        except UnexpectedResponse as refusal:
            if refusal.status_code != HTTPStatus.CONFLICT:  # which means that another process was quicker
                raise
        keyword = models.KeywordIndexType.KEYWORD
        self._client.create_payload_index(name, "scope", models.KeywordIndexParams(type=keyword, is_tenant=True))
        self._client.create_payload_index(name, "kind", models.KeywordIndexParams(type=keyword))


def _filter(among: Among) -> models.Filter:
    wanted = among.filter
    ranges = (
        models.FieldCondition(key=number_field(name), range=models.Range(gte=lowest, lte=highest))
        for name, (lowest, highest) in wanted.ranges.items()
    )
    return models.Filter(
        must=[
            _one_of("scope", among.scopes),
            *([_one_of("kind", [among.kind])] if among.kind else []),
            *(_one_of(LABELS, group) for group in wanted.one_of_each),
            *ranges,
            *([] if among.ids is None else [models.HasIdCondition(has_id=list(among.ids))]),
        ],
        must_not=[_one_of(LABELS, wanted.none_of)] if wanted.none_of else None,
    )


def _one_of(field: str, values: Sequence[str]) -> models.FieldCondition:
    return models.FieldCondition(key=field, match=models.MatchAny(any=list(values)))


def _vector(vector: Vector | Terms) -> models.SparseVector | list[float]:
    if isinstance(vector, Terms):
        return models.SparseVector(indices=vector.hashes, values=vector.weights)
    return list(vector.tolist())

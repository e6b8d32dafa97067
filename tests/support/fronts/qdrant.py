"""qdrant-client's local mode, in memory, behind as much of the REST API as adsteward uses. Argument: a port."""

import sys
import warnings
from collections import defaultdict

from aiohttp import web
from pydantic_core import to_json
from qdrant_client import QdrantClient, models

engine, routes = QdrantClient(":memory:"), web.RouteTableDef()
indexes = defaultdict(dict)
"""Local mode has none, and a server refuses to sort or count by a field without one."""


class Refusal(Exception):
    """With an HTTP status and a reason."""


def route(method, path, body_type=None):
    def register(call):
        @routes.route(method, f"/collections{path}")
        async def handle(request):
            arguments = [*request.match_info.values()]
            if body_type:
                arguments.append(body_type.model_validate_json(await request.read()))
            try:
                if arguments and call not in (exists, create, drop) and not engine.collection_exists(arguments[0]):
                    raise Refusal(404, f"Not found: Collection `{arguments[0]}` doesn't exist!")
                status, reply = 200, {"result": call(*arguments), "status": "ok"}
            except Refusal as refusal:
                status, reply = refusal.args[0], {"status": {"error": refusal.args[1]}}
            return web.json_response(body=to_json(reply | {"time": 0}), status=status)

        return call

    return register


def require_index(name, field):
    if field not in indexes[name]:
        raise Refusal(400, f"Wrong input: No appropriate index for `{field}`")


@route("GET", "")
def collections():
    return engine.get_collections()


@route("GET", "/{name}/exists")
def exists(name):
    return {"exists": engine.collection_exists(name)}


@route("GET", "/{name}")
def describe(name):
    return engine.get_collection(name).model_copy(update={"payload_schema": indexes[name]})


@route("PUT", "/{name}", models.CreateCollection)
def create(name, body):
    if engine.collection_exists(name):
        raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
    return engine.create_collection(name, body.vectors, body.sparse_vectors)


@route("DELETE", "/{name}")
def drop(name):
    indexes.pop(name, None)
    return engine.delete_collection(name)


@route("PUT", "/{name}/index", models.CreateFieldIndex)
def index(name, body):
    kind = getattr(body.field_schema, "type", body.field_schema)
    indexes[name][body.field_name] = models.PayloadIndexInfo(data_type=kind.value, points=0)
    return models.UpdateResult(status=models.UpdateStatus.COMPLETED)


@route("PUT", "/{name}/points", models.PointsList)
def upsert(name, body):
    return engine.upsert(name, body.points)


@route("POST", "/{name}/points/delete", models.PointIdsList)
def delete(name, body):
    return engine.delete(name, body)


@route("POST", "/{name}/points/count", models.CountRequest)
def count(name, body):
    return engine.count(name, body.filter)


@route("POST", "/{name}/points/query", models.QueryRequest)
def query(name, body):
    options = {"search_params": body.params, "limit": body.limit, "with_payload": body.with_payload}
    return engine.query_points(name, body.query, body.using, query_filter=body.filter, **options)


@route("POST", "/{name}/points/scroll", models.ScrollRequest)
def scroll(name, body):
    if body.order_by:
        require_index(name, body.order_by.key)
    found, following = engine.scroll(name, body.filter, body.limit, body.order_by, body.offset, body.with_payload)
    return {"points": found, "next_page_offset": following}


@route("POST", "/{name}/facet", models.FacetRequest)
def facet(name, body):
    require_index(name, body.key)
    return engine.facet(name, body.key, body.filter, body.limit)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # that local mode searches exactly
    app = web.Application(client_max_size=2**25)
    app.add_routes(routes)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), print=None)

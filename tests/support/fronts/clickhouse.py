"""chDB behind as much of ClickHouse's HTTP interface as clickhouse-connect uses. Arguments: a port and a folder."""

import asyncio
import io
import re
import sys
import tempfile
import threading
from contextlib import closing
from functools import cache

import chdb
import lz4.frame
from aiohttp import web

_INSERT = re.compile(rb"(INSERT INTO [^\n]+?) FORMAT (\w+)\n")
_FORMAT = re.compile(r"\bFORMAT\s+(\w+)\s*$")
_NOT_SETTINGS = re.compile(
    r"param_.*|query|query_id|database|session_\w+|buffer_size|wait_end_of_query|client_protocol_version"
)


@cache
def session(folder, thread, database, settings):
    """One for each choice of settings, so that a request's settings reach no other."""
    engine = chdb.connect(folder)
    engine.query(f"USE `{database}`")
    if settings:
        engine.query(f"SET {settings}")
    return engine


def execute(folder, body, fields):
    """The result and its format."""
    settings = ", ".join(f"{name} = '{value}'" for name, value in fields.items() if not _NOT_SETTINGS.fullmatch(name))
    engine = session(folder, threading.get_ident(), fields.get("database", "default"), settings)
    with tempfile.NamedTemporaryFile() as rows:
        if insert := _INSERT.match(body):
            rows.write(body[insert.end() :])
            rows.flush()
            sql = f"{insert[1].decode()} FROM INFILE '{rows.name}' FORMAT {insert[2].decode()}"
        else:
            sql = body.decode()
        shape = named[1] if (named := _FORMAT.search(sql)) and not insert else "TabSeparated"
        parameters = {name.removeprefix("param_"): value for name, value in fields.items() if name.startswith("param_")}
        return engine.query(sql, shape, params=parameters).bytes(), shape


def serve(port, folder):
    async def query(request):
        fields, body = dict(request.query), b""
        if request.content_type == "multipart/form-data":  # for parameters too long for a URL
            fields |= await request.post()
        else:
            body = await request.read()
        if request.headers.get("Content-Encoding") == "lz4":  # aiohttp unpacks the other encodings
            body = lz4.frame.open(io.BytesIO(body)).read()
        if "query" in fields:
            body = fields["query"].encode() + b"\n" + body
        try:
            result, shape = await asyncio.to_thread(execute, folder, body, fields)
        except RuntimeError as error:
            code = re.search(r"Code: (\d+)", str(error))
            return web.Response(status=500, text=str(error), headers={"X-ClickHouse-Exception-Code": code[1]})
        return web.Response(body=result, headers={"X-ClickHouse-Format": shape} if result else {})

    async def ping(_):
        return web.Response(text="Ok.\n")

    app = web.Application(client_max_size=2**30)
    app.add_routes([web.get("/ping", ping), web.route("*", "/", query)])
    with closing(chdb.connect(folder)):  # the engine stops with its last connection
        web.run_app(app, host="127.0.0.1", port=port, max_line_size=2**20, print=None)


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2])

"""Pictures to upload, and servers that hold some."""

import io
import re
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer
from PIL import Image


def picture(colour="seagreen", size=(64, 48), kind="JPEG", mode="RGB", **options):
    return saved(Image.new(mode, size, colour), kind, **options)


def saved(image, kind, **options):
    written = io.BytesIO()
    image.save(written, kind, **options)
    return written.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


async def upload_photo(client, content=None):
    return (await client.upload("/photos", "photo.jpg", content or picture())).ok()["id"]


@asynccontextmanager
async def run_picture_site():
    """Gives its address and the paths that were asked for. `/moved?to=` redirects."""
    asked = []

    async def serve(request):
        asked.append(request.path)
        if request.path == "/moved":
            raise web.HTTPFound(request.query.get("to", "/moved"))
        body = {"/a.jpg": picture(), "/page.jpg": b"<html>"}.get(request.path)
        return web.Response(body=body, status=200 if body else 404, content_type="image/jpeg")

    app = web.Application()
    app.router.add_get("/{name}", serve)
    async with TestServer(app) as server:
        yield str(server.make_url("")), asked


@asynccontextmanager
async def run_s3():
    """The calls of S3 that the file store makes, on a bucket `shop`. Gives the settings that reach it."""
    objects, written = {}, "<LastModified>2026-01-04T00:00:00Z</LastModified>"

    async def serve(request):
        key = request.match_info.get("key")
        if "Credential=tester/" not in request.headers.get("Authorization", ""):
            return web.Response(status=403)
        if request.match_info["bucket"] != "shop" or (key and request.method == "GET" and key not in objects):
            return web.Response(status=404)
        if not key:
            listed = "".join(
                f"<Contents><Key>{name}</Key><Size>{len(content)}</Size>{written}</Contents>"
                for name, content in objects.items()
            )
            return web.Response(text=f"<ListBucketResult>{listed}</ListBucketResult>")
        if request.method == "PUT":
            objects[key] = await request.read()
        elif request.method == "DELETE":
            objects.pop(key, None)
        headers = {"ETag": '"1"', "Last-Modified": "Mon, 04 Jan 2027 00:00:00 GMT"}
        return web.Response(body=objects[key] if request.method == "GET" else b"", headers=headers)

    async def delete_many(request):
        keys = re.findall("<Key>(.*?)</Key>", await request.text())
        for key in keys:
            objects.pop(key, None)
        return web.Response(
            text=f"<DeleteResult>{''.join(f'<Deleted><Key>{k}</Key></Deleted>' for k in keys)}</DeleteResult>"
        )

    app = web.Application()
    app.router.add_post("/{bucket}", delete_many)
    app.router.add_get("/{bucket}", serve)
    app.router.add_route("*", "/{bucket}/{key:.+}", serve)
    async with TestServer(app) as server:
        keys = {"files_access_key": "tester", "files_secret_key": "secret"}
        yield {"files_url": "s3://shop/ads", "files_endpoint": str(server.make_url("")), **keys}

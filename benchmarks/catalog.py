"""Importing a large catalog over HTTP until it can be searched: the time, and the server's peak memory.

`python -m benchmarks.catalog [PRODUCTS]` chooses the size.
"""

import asyncio
import csv
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks._process import cpu_seconds, peak_bytes
from benchmarks._server import new_workspace
from tests.support.processes import Installation

PRODUCTS = 100_000

_BRANDS = ["Alder", "Corvo", "Nimbus", "Tarn", "Larch", "Oriel", "山岚", "青禾"]
_COLOURS = ["Red", "Black", "Green", "Navy", "Grey", "白色"]
_KINDS = ["Backpack", "Jacket", "Headphones", "Desk Lamp", "Teapot", "Boots", "保温杯", "冲锋衣"]
_PHRASES = [
    "Made to last through years of daily use.",
    "Packs small and weighs little.",
    "Ships in recycled packaging &amp; arrives in two days.",
    "<b>Two-year warranty</b> on all parts.",
    "Wipe clean with a damp cloth.",
    "做工扎实，适合日常通勤和周末出行。",
]


def main(products=PRODUCTS):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "feed.tsv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows(feed(products))
        here = Installation(Path(folder, "home"))
        with here.started("up") as up:
            client, before = asyncio.run(new_workspace(here, up)), cpu_seconds(up.pid)
            seconds = asyncio.run(_import_and_search(client, path, products))
            cpu, peak = cpu_seconds(up.pid) - before, peak_bytes(up.pid)
        print(
            f"  {products:,} products{path.stat().st_size / 1e6:6.0f} MB file"
            f"{seconds:7.1f} s{cpu:7.1f} s CPU{peak / 1e6:7.0f} MB peak"
        )


async def _import_and_search(client, path, products):
    """Searches for the last product, by a word of its description alone."""
    start = time.perf_counter()
    with path.open("rb") as file:
        result = (await client.upload("/products/imports", path.name, file)).ok()
    found = (await client.get("/products", query="marmalade"))["items"]
    seconds = time.perf_counter() - start
    assert (result["products"], result["fault_count"], result["warnings"]) == (products, 0, []), result
    assert found[0]["external_id"] == f"p{products - 1}", found[:1]
    return seconds


def feed(products):
    chance = random.Random(0)
    yield [
        "id",
        "title",
        "description",
        "link",
        "image_link",
        "availability",
        "price",
        "brand",
        "color",
        "product_type",
    ]
    for number in range(products):
        brand, colour, kind = map(chance.choice, (_BRANDS, _COLOURS, _KINDS))
        phrases = chance.sample(_PHRASES, 4) + ["Smells of marmalade."] * (number == products - 1)
        yield [
            f"p{number}",
            f"{brand} {colour} {kind} M{chance.randrange(10_000)}",
            "".join(f"<p>{phrase}</p>" for phrase in phrases),
            f"https://shop.example/products/p{number}",
            f"https://shop.example/images/p{number}.jpg",
            "in_stock" if chance.random() < 0.9 else "out_of_stock",
            f"{chance.randrange(500, 50_000) / 100:.2f} USD",
            brand,
            colour,
            kind,
        ]


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

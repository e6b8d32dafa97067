"""A chat-completions server that asks for figures once and then writes 200 chunks. It prints its port.

python -m benchmarks._turn_model steady|fresh|paced
"""

import asyncio
import itertools
import socket
import sys
from contextlib import suppress
from datetime import date, timedelta

import orjson
import uvloop
from aiohttp import web

FIRST_DAY, DAYS = date(2025, 1, 1), 365
WORDS = 25 * ["Costs ", "held ", "steady ", "and ", "orders ", "kept ", "coming ", "in. "]
FIRST_CHUNK_SECONDS, CHUNK_SECONDS = 0.3, 0.005
IDEAL_SECONDS = 2 * FIRST_CHUNK_SECONDS + len(WORDS) * CHUNK_SECONDS


def _event(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    chunk = {"id": "reply", "object": "chat.completion.chunk", "created": 0, "model": "scripted", "choices": [choice]}
    usage = (
        {"usage": {"prompt_tokens": 9_000, "completion_tokens": 200, "total_tokens": 9_200}} if finish_reason else {}
    )
    return b"data: %b\n\n" % orjson.dumps(chunk | usage)


_ANSWER = [*(_event({"content": word}) for word in WORDS), _event({}, "stop")]


def _call(number, is_fresh):
    start, days = divmod(number * is_fresh, 28)
    first = FIRST_DAY + timedelta(start % (DAYS - 40))
    period = {"start_date": first, "end_date": first + timedelta(6 + days)}
    arguments = orjson.dumps(period | {"metrics": ["spend", "clicks", "conversions"], "group_by": ["campaign"]})
    function = {"name": "query_performance", "arguments": arguments.decode()}
    call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
    return [_event({"role": "assistant", "tool_calls": [call]}), _event({}, "tool_calls")]


def _app(mode):
    numbers = itertools.count()

    async def complete(request):
        body, loop = orjson.loads(await request.read()), asyncio.get_running_loop()
        is_answer = body["messages"][-1]["role"] == "tool" or not body.get("tools")
        response, due = web.StreamResponse(headers={"Content-Type": "text/event-stream"}), loop.time()
        with suppress(ConnectionError):
            await response.prepare(request)
            for number, event in enumerate(_ANSWER if is_answer else _call(next(numbers), mode == "fresh")):
                due += CHUNK_SECONDS if number else FIRST_CHUNK_SECONDS
                if mode == "paced" and due > loop.time():
                    await asyncio.sleep(due - loop.time())
                await response.write(event)
            await response.write_eof(b"data: [DONE]\n\n")
        return response

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    return app


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    print(listener.getsockname()[1], flush=True)
    web.run_app(
        _app(sys.argv[1]), sock=listener, backlog=2048, access_log=None, print=None, loop=uvloop.new_event_loop()
    )

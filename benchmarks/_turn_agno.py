"""The same turn in Agno, which stores nothing and whose tool returns fixed rows. It prints its port.

python _turn_agno.py MODEL_URL
"""

import json
import socket
import sys

import uvicorn
from agno.agent import Agent
from agno.models.message import Message
from agno.models.openai.like import OpenAILike
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

ROWS = [{"campaign": f"Range {n}", "spend": 840 + n, "clicks": 2_100 + n, "conversions": 60 + n} for n in range(13)]
HISTORY = 3 * [("user", "And the month before that?"), ("assistant", "It cost a little less for each order. " * 5)]
OTHER_TOOLS = 11


async def query_performance(start_date: str, end_date: str, metrics: list[str], group_by: list[str]) -> str:
    """Ad figures for some days."""
    return json.dumps(ROWS)


def _unused_tool(number):
    async def tool(campaign_id: str, start_date: str, end_date: str, limit: int = 20) -> str:
        """Another report on a campaign."""
        return ""

    tool.__name__ = f"report_{number}"
    return tool


agent = Agent(
    model=OpenAILike(id="scripted", base_url=sys.argv[1], api_key="none"),
    system_message="You look after a merchant's advertising. Take every figure from a tool.",
    tools=[query_performance, *map(_unused_tool, range(OTHER_TOOLS))],
    telemetry=False,
)
app = FastAPI()


@app.post("/api/v1/agent")
async def run(body: dict):
    messages = [Message(role=role, content=text) for role, text in [*HISTORY, ("user", body["messages"][0]["content"])]]

    async def events():
        async for event in agent.arun(messages, stream=True, stream_events=True, session_id=body["runId"]):
            said = (
                event.tool.result
                if event.event == "ToolCallCompleted"
                else event.event == "RunContent" and event.content
            )
            if said:
                yield f"data: {json.dumps({'delta': said})}\n\n"
        yield 'data: {"type": "RUN_FINISHED"}\n\n'

    return StreamingResponse(events(), media_type="text/event-stream")


listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning", backlog=2048)).run([listener])

"""Which of the registry's tools an MCP host is offered, and calling one through the tool executor."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from adsteward.agent.tool import Call, Effect, Outcome, Tool, ToolListing, ToolResult
from adsteward.agent.views import ApprovalCard
from adsteward.errors import Problem
from adsteward.identity import Caller, Role
from adsteward.ids import MCP_THREAD, new_id
from adsteward.redis_client import REDIS_DOWN, redis_unavailable
from adsteward.runtime import Runtime
from adsteward.schemas import Reply
from adsteward.text import Language, Text
from adsteward.wire.v1.turns_pb2 import CallTools, ToolCall, ToolsCalled, Turn
from adsteward_approval.queries import STATUS_NAMES, Approval, Status, get_approval
from adsteward_tool_executor.queries import list_mcp_tools, open_to

PICK_UP_SECONDS = 20


@dataclass(frozen=True)
class Offered:
    listing: ToolListing
    effect: Effect
    role: Role = Role.VIEWER
    is_outside: bool = False
    """Whether it is a plugin's or another MCP server's."""
    chat_arguments: Sequence[str] = ()

    @classmethod
    def built_in(cls, tool: Tool) -> Self | None:
        effect = tool.effect or ("reads" if tool.read_only else None)
        if effect is None or _needs_chat(tool):
            return None
        return cls(tool.listing, effect, tool.role, chat_arguments=tool.chat_arguments)

    @classmethod
    def outside(cls, listing: ToolListing, role: Role = Role.VIEWER) -> Self:
        """The executor turns a call to one that writes into a proposal."""
        if listing.read_only:
            return cls(listing, "reads", role, is_outside=True)
        return cls(listing, "proposes", role if role.covers(Role.OPERATOR) else Role.OPERATOR, is_outside=True)

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = self.listing.spec["function"]["parameters"]
        kept = {name: part for name, part in schema.get("properties", {}).items() if name not in self.chat_arguments}
        return schema | {"type": "object", "properties": kept}


def _needs_chat(tool: Tool) -> bool:
    """A worker spends the tokens of a turn, and the others wait for the user's "yes"."""
    return tool.needs_chat or tool.is_worker or tool.confirmation is not None or not tool.for_models


class ApprovalLink(Reply):
    id: str
    status: Status
    url: str


class Answer(Reply):
    outcome: Outcome
    text: str
    data: dict[str, Any]
    approvals: list[ApprovalLink] = []
    suggested_call: Call | None = None
    """What a chat would offer to do next, if MCP has that tool."""


@dataclass(frozen=True)
class Toolset:
    runtime: Runtime
    built_in: Sequence[Tool]
    caller: Caller
    language: Language

    async def offered(self) -> list[Offered]:
        tools = (await self._registry()).values()
        return [tool for tool in tools if tool and self.caller.role.covers(tool.role)]

    async def call(self, name: str, arguments: dict[str, Any]) -> Answer:
        """Whatever is refused or down, it gives an answer that a model can act on."""
        try:
            return await self._answer(await self._call(name, arguments))
        except (Problem, *REDIS_DOWN) as error:
            problem = error if isinstance(error, Problem) else redis_unavailable()
            return await self._answer(ToolResult.refusal(problem.text, self.language))

    async def _registry(self) -> dict[str, Offered | None]:
        """Of two tools with one name the later wins, as in the executor, even if it is not offered."""
        servers = open_to(await self.runtime.db.read(list_mcp_tools), self.caller.workspace.id)
        return {
            **{listing.name: Offered.outside(listing) for listing in servers},
            **{
                tool.name: None if _needs_chat(tool) else Offered.outside(tool.listing, tool.role)
                for tool in self.runtime.plugin_tools
            },
            **{tool.name: Offered.built_in(tool) for tool in self.built_in},
        }

    async def _find(self, name: str) -> Offered | None:
        if built_in := next((tool for tool in self.built_in if tool.name == name), None):
            return Offered.built_in(built_in)
        return (await self._registry()).get(name)

    async def _call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        if (tool := await self._find(name)) is None:
            return ToolResult.no_such_tool(name[:100], self.language)
        self.caller.require(tool.role)
        now = self.runtime.now()
        request = CallTools(
            workspace_id=self.caller.workspace.id,
            request_id=new_id("req"),
            turn=Turn(id=new_id("turn"), caller=self.caller.to_wire(), thread_id=MCP_THREAD, asked_at=now),
            language=self.language,
            calls=[ToolCall(id=new_id("call"), name=name, arguments_json=json.dumps(arguments))],
            deadline=now + timedelta(seconds=PICK_UP_SECONDS),
            by_model=True,
        )
        reply = await self.runtime.bus.ask(request, ToolsCalled, PICK_UP_SECONDS + tool.listing.seconds)
        return ToolResult.model_validate_json(reply.results_json[0])

    async def _answer(self, result: ToolResult) -> Answer:
        answer = Answer(outcome=result.outcome, text=result.text, data=result.data)
        if result.offer and await self._find(result.offer.call.name):
            answer.suggested_call = result.offer.call
        if result.outcome != "proposed":
            return answer
        workspace_id = self.caller.workspace.id
        ids = [view.approval_id for view in result.views if isinstance(view, ApprovalCard)]
        approvals = await self.runtime.db.read(
            lambda connection: [get_approval(connection, workspace_id, each) for each in ids]
        )
        for approval in approvals:
            url = f"{self.runtime.public_url}{approval.path}?workspace={workspace_id}"
            answer.approvals.append(ApprovalLink(id=approval.id, status=approval.status, url=url))
        if len(approvals) == 1 and approvals[0].status != Status.PENDING:
            told = _decided_already(approvals[0])
            answer.outcome, answer.text, answer.data = "answered", told.to(self.language), {"result": told.en}
        answer.text = "\n".join([answer.text, *(link.url for link in answer.approvals)])
        return answer


def _decided_already(approval: Approval) -> Text:
    status = STATUS_NAMES[approval.status]
    return Text(
        f"Nothing new was proposed. The same request was made before, and is {status.en}: {approval.title}",
        f"没有提交新的提案。相同的请求此前已提交，状态为{status.zh}：{approval.title}",
    )

"""The agents, as the playground describes them."""

from collections.abc import Iterable, Sequence

from adsteward.agent.profiles import Profiles
from adsteward.agent.tool import Tool, ToolListing
from adsteward.errors import NotFound
from adsteward.identity import Caller
from adsteward.runtime import Runtime
from adsteward.skills import Skill
from adsteward.text import Language, Text
from adsteward_traces.offered import tools_offered
from adsteward_traces.playground.descriptions import described
from adsteward_traces.types import (
    AD_AGENT,
    SHOP_ASSISTANT,
    VISITORS_READ_BY,
    PlaygroundAgent,
    PlaygroundSkill,
    PlaygroundStep,
    PlaygroundTool,
)

_UNDERSTAND = Text("Understand", "理解"), Text("A local parser reads the message.", "本地解析器先读懂消息。")
_GUIDE = Text("Ask", "追问"), Text("It asks for one missing detail at a time.", "信息不全时，一次追问一项。")
_PLAN = Text("Plan", "规划"), Text("A task of several parts is split into steps.", "把包含多个部分的任务拆成步骤。")
_CALL = (
    Text("Call tools", "调用工具"),
    Text(
        "The parser chooses them if it understood everything, and else the model.",
        "完全理解时由解析器选择，否则由模型选择。",
    ),
)
_CHECK = Text("Answer", "回答"), Text("A model's figures are checked against the data.", "模型写出的数字会与数据核对。")
_WORKER_STEPS = (
    (Text("Take the task", "接收任务"), Text("It sees the task, and nothing of the chat.", "只看到任务，看不到对话。")),
    (_CALL[0], Text("Its model calls read-only tools until it can answer.", "模型调用只读工具，直到能够作答。")),
    (Text("Report", "汇报"), Text("Its findings go to the agent that called it.", "把结论交给调用它的助手。")),
)
_WORKER_NAMES = {"analyst": Text("Analyst", "分析师")}
_PROFILES = {
    AD_AGENT: (
        Text("Ad agent", "广告助手"),
        Text("Reports on your advertising, and proposes changes.", "分析广告表现，并提出变更建议。"),
        (Text("list my campaigns", "列出我的投放计划"), Text("How did we do last week?", "上周表现怎么样？")),
    ),
    SHOP_ASSISTANT: (
        Text("Shop assistant", "导购助手"),
        Text("Helps your shop's visitors to find and compare products.", "帮店铺访客挑选和比较商品。"),
        (Text("I need a phone for under 500", "想买一部 3000 元以内的手机"), Text("Can I return it?", "可以退货吗？")),
    ),
}


async def list_agents(
    runtime: Runtime, profiles: Profiles, caller: Caller, language: Language
) -> list[PlaygroundAgent]:
    model = chat.name if (chat := runtime.models.for_role("chat")) else None

    async def profile(agent_id: str, asker: Caller, skills: Iterable[Skill], can_run: bool) -> PlaygroundAgent:
        name, description, examples = _PROFILES[agent_id]
        return PlaygroundAgent(
            id=agent_id,
            kind="profile",
            name=name.to(language),
            description=description.to(language),
            model=model,
            can_run=can_run,
            steps=_steps((_UNDERSTAND, _GUIDE, _PLAN, _CALL, _CHECK), language),
            tools=[_tool(listing, language) for listing in await tools_offered(runtime, profiles, asker)],
            skills=[PlaygroundSkill(name=skill.name, description=skill.summary.to(language)) for skill in skills],
            examples=[example.to(language) for example in examples],
        )

    visitor = Caller.visitor(caller.workspace, caller.user_id)
    return [
        await profile(AD_AGENT, caller, runtime.skills.values(), True),
        await profile(SHOP_ASSISTANT, visitor, runtime.visitors_skills.values(), caller.role.covers(VISITORS_READ_BY)),
        *(
            PlaygroundAgent(
                id=worker.name,
                kind="worker",
                name=_WORKER_NAMES.get(worker.name, Text(worker.name, worker.name)).to(language),
                description=described(worker.listing, language),
                model=model,
                can_run=model is not None and caller.role.covers(worker.role),
                steps=_steps(_WORKER_STEPS, language),
                tools=[_tool(tool.listing, language) for tool in worker.own_tools],
                skills=[],
                examples=[],
            )
            for worker in _workers(runtime, profiles)
        ),
    ]


def casting(runtime: Runtime, profiles: Profiles, caller: Caller, agent_id: str) -> tuple[Caller, str | None]:
    """Who asks in a dry run of this agent, and the worker that takes it."""
    if agent_id == AD_AGENT:
        return caller, None
    if agent_id == SHOP_ASSISTANT:
        caller.require(VISITORS_READ_BY)
        return Caller.visitor(caller.workspace, caller.user_id), None
    if any(worker.name == agent_id for worker in _workers(runtime, profiles)):
        return caller, agent_id
    raise NotFound(f"There is no agent {agent_id}.", f"没有助手 {agent_id}。")


def _workers(runtime: Runtime, profiles: Profiles) -> list[Tool]:
    return [tool for tool in (*profiles.members.tools, *runtime.plugin_tools) if tool.is_worker]


def _steps(steps: Sequence[tuple[Text, Text]], language: Language) -> list[PlaygroundStep]:
    return [PlaygroundStep(name=name.to(language), description=what.to(language)) for name, what in steps]


def _tool(listing: ToolListing, language: Language) -> PlaygroundTool:
    fields = listing.spec["function"] | {"description": described(listing, language)}
    return PlaygroundTool(**fields, read_only=listing.read_only, is_worker=listing.is_worker)

from collections.abc import Sequence

from adsteward.agent.events import SkillLoaded
from adsteward.agent.tool import Tool, ToolContext, ToolResult
from adsteward.agent.workers import Worker
from adsteward.errors import NotFound


async def load_skill(context: ToolContext, name: str) -> ToolResult:
    """Get a skill's instructions. It stays loaded for the rest of the chat."""
    if (skill := context.runtime.skills.get(name)) is None:
        raise NotFound(f"There is no skill {name}.", f"没有技能 {name}。")
    context.emit(SkillLoaded(name))
    return ToolResult(text=skill.summary.to(context.language), data={"instructions": skill.instructions})


LOAD_SKILL = Tool(load_skill, needs_chat=True, for_visitors=True)
"""A visitor's runtime holds only the visitors' skills."""


def tools_for(analysts_tools: Sequence[Tool]) -> list[Tool]:
    analyst = Worker(
        name="analyst",
        description="Hand an open-ended investigation that needs many queries to an analyst, who reports back. "
        "For a figure, a trend or a ranking, query it yourself.",
        prompt="analyst",
        tools=analysts_tools,
    )
    return [LOAD_SKILL, analyst.as_tool()]

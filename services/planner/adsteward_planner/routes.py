from fastapi import APIRouter

from adsteward.schemas import Page
from adsteward.web import AppRuntime, Paging, PreferredLanguage, Viewer
from adsteward_planner import queries
from adsteward_planner.types import RunningTurn, SkillSummary

router = APIRouter(tags=["conversation"])


@router.get("/runs")
async def list_running_turns(runtime: AppRuntime, caller: Viewer, page: Paging) -> Page[RunningTurn]:
    """The caller's turns that have not ended, so that a page that was reloaded can follow them again."""
    return Page[RunningTurn].among(await runtime.db.read(queries.running_turns, caller), page, lambda turn: turn.id)


@router.get("/skills")
async def list_skills(
    runtime: AppRuntime, caller: Viewer, language: PreferredLanguage, page: Paging
) -> Page[SkillSummary]:
    """A message that starts with `/` and a skill's name loads it."""
    skills = (
        SkillSummary(name=skill.name, description=skill.summary.to(language)) for skill in runtime.skills.values()
    )
    return Page[SkillSummary].among(skills, page, lambda skill: skill.name)

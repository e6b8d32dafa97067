from adsteward.agent.tool import Call, Offer, Tool, ToolContext, ToolResult
from adsteward.agent.views import PageLink
from adsteward.identity import Role
from adsteward.text import Text
from adsteward.web import API_PREFIX
from adsteward_performance.briefings import composing
from adsteward_performance.briefings.types import Briefing


async def make_briefing(context: ToolContext, asked: composing.BriefingRequest) -> ToolResult:
    """Make the daily brief (日报) or the weekly report (周报), with links to its page and xlsx. It sends nothing."""
    language, origin = context.language, context.runtime.public_url
    briefing = await composing.make_on_request(context.runtime, context.caller, asked, language)
    page = f"{origin}/reports/{briefing.id}?workspace={context.caller.workspace.id}"
    xlsx = f"{origin}{API_PREFIX}/briefings/{briefing.id}/xlsx?language={language}"
    views = [view for each in briefing.sections if each.topic in ("trend", "campaigns") for view in each.views]
    title = Text(f"{briefing.title}. ", f"{briefing.title}：").to(language)
    return ToolResult(
        text=f"{title}{briefing.summary}",
        data={
            **briefing.model_dump(
                mode="json", include={"title", "headline", "notes", "basis", "findings", "simulated"}
            ),
            "sections": {section.title: section.lines for section in briefing.sections if section.lines},
            "page": page,
            "xlsx": xlsx,
        },
        views=[*views, PageLink(label=briefing.title, path=f"/reports/{briefing.id}")],
        offer=_offer(context, briefing),
        empty=not briefing.totals,
    )


def _offer(context: ToolContext, briefing: Briefing) -> Offer | None:
    top = next((finding for finding in briefing.findings if finding.changes), None)
    if not (top and context.caller.role.covers(Role.OPERATOR)):
        return None
    question = Text(
        f"{top.title}. {top.advice}\nShall I propose this for approval?",
        f"{top.title}。{top.advice}\n要把这项调整提交审批吗？",
    )
    return Offer(
        question=question.to(context.language), call=Call(name="propose_changes", arguments={"changes": top.changes})
    )


# Its stored copy changes no ad or setting, so it counts as read-only and a plan's steps may use it.
TOOLS = [Tool(make_briefing, seconds=60, effect="stores")]

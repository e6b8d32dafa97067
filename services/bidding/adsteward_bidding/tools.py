from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from adsteward.agent.figures import MODEL_WRITTEN
from adsteward.agent.tool import Tool, ToolContext, ToolResult
from adsteward.agent.views import ApprovalCard, Column, PageLink, Table, View
from adsteward.identity import Role
from adsteward.text import Language, Name, Text, joined, sentences
from adsteward_bidding import runs, showing, wording
from adsteward_bidding.types import PAGE, BidCell, BidGrid, BidRun, Trigger
from adsteward_campaigns.queries import list_campaigns

LISTED = 10

_NO_CAMPAIGNS = Text("There are no running campaigns.", "没有正在投放的计划。")
_GOES_ON = Text(
    "Bid tuning has begun, and is still running. The Bidding page will show what it finds and proposes.",
    "出价优化已开始，仍在运行。结果和提案会显示在「智能出价」页。",
)
_NOT_TUNED = Text("It has not been tuned yet.", "尚未运行过出价优化。")


async def tune_bids(
    context: ToolContext, campaign_ids: Annotated[list[Name], Field(max_length=1_000)] | None = None
) -> ToolResult:
    """Work out new bid multipliers by age, device and daypart, and propose them. With no ids, for all campaigns."""
    workspace, language = context.caller.workspace, context.language
    trigger: Trigger = "mcp" if context.through_mcp else "model" if context.by_model else "chat"
    summary = await runs.ask(context.runtime, workspace, trigger, campaign_ids or None, language)
    if summary.state == "running":
        return ToolResult(text=_GOES_ON.to(language), views=[_link(language)])
    if not summary.runs:
        return ToolResult(text=_NO_CAMPAIGNS.to(language), empty=True)
    names = ((wording.OUTCOME_NAMES[outcome], count) for outcome, count in summary.counts.items())
    counts = joined(Text(f"{count:,} {name.en}", f"{name.zh} {count:,} 个") for name, count in names)
    heading = Text(f"Bid tuning by campaign: {counts.en}.", f"各计划的出价优化结果：{counts.zh}。")
    listed = summary.runs[:LISTED]
    approval_ids = dict.fromkeys(run.approval_id for run in summary.runs if run.approval_id)
    views: list[View] = [ApprovalCard(approval_id=each) for each in list(approval_ids)[:LISTED]]
    return ToolResult(
        text="\n".join([heading.to(language), *(_line(run, language) for run in listed)]),
        data={"counts": summary.counts, "runs": [_facts(run) for run in listed]},
        views=[*views, _link(language)],
        outcome="proposed" if summary.counts.get("proposed") else "answered",
    )


async def get_bids(context: ToolContext, campaign_id: Name | None = None) -> ToolResult:
    """A campaign's bid multipliers, with evidence and suggestions. With no id, each campaign's latest tuning."""
    runtime, workspace, language = context.runtime, context.caller.workspace, context.language
    if campaign_id:
        return _shown(await showing.grid(runtime, workspace, campaign_id), language)
    running = [each for each in await runtime.db.read(list_campaigns, workspace.id) if not each.stopped]
    if not running:
        return ToolResult(text=_NO_CAMPAIGNS.to(language), empty=True)
    listed = await runtime.db.read(showing.campaigns, workspace.id, running[:LISTED])
    told = [
        _line(each.last_run, language)
        if each.last_run
        else f"{each.name} ({each.campaign_id}): {_NOT_TUNED.to(language)}"
        for each in listed
    ]
    if more := len(running) - len(listed):
        told.append(
            Text(f"The Bidding page has {more:,} more.", f"另有 {more:,} 个计划，见「智能出价」页。").to(language)
        )
    facts = [
        {"campaign_id": each.campaign_id, "mode": each.mode, "last_run": each.last_run and _facts(each.last_run)}
        for each in listed
    ]
    return ToolResult(text="\n".join(told), data={"campaigns": facts, "more": more}, views=[_link(language)])


def _shown(grid: BidGrid, language: Language) -> ToolResult:
    low, high = (pick(cell.multiplier for cell in grid.cells) for pick in (min, max))
    label, span = f"{grid.name} ({grid.campaign_id})", " – ".join(map(str, dict.fromkeys([low, high])))
    parts = [Text(f"The multipliers of {label}: {span}.", f"{label} 的出价系数：{span}。"), grid.delivery_reason]
    if grid.delivery == "advice_only":
        parts.append(Text("So the multipliers are advice only.", "因此出价系数仅供参考。"))
    if grid.frozen:
        parts.append(Text(f"Tuning is frozen. {grid.frozen.en}", f"出价优化已冻结：{grid.frozen.zh}"))
    elif grid.effect:
        effect = wording.effect_in_words(grid.effect)
        parts.append(Text(f"The table has suggestions. {effect.en}", f"建议见下表。{effect.zh}"))
    largest = sorted(grid.cells, key=lambda cell: cell.spend or 0, reverse=True)[:LISTED]
    text = sentences(parts)
    return ToolResult(
        text=text.to(language),
        data={
            "summary": text.en,
            "return_is": f"{grid.measure} for a unit of spend",
            "cells_that_spend_most": [cell.model_dump(mode="json", exclude_none=True) for cell in largest],
        },
        views=[_table(grid, largest, language), _link(language)],
    )


def _table(grid: BidGrid, cells: Sequence[BidCell], language: Language) -> Table:
    columns = [
        Column(key="cell", label=Text("Cell", "单元格").to(language)),
        Column(key="multiplier", label=Text("Multiplier", "系数").to(language)),
        Column(key="suggestion", label=Text("Suggested", "建议").to(language)),
        Column(key="spend", label=Text("Spend", "花费").to(language), format="money"),
        Column(key="conversions", label=Text("Conversions", "转化").to(language), format="count"),
    ]
    rows = [
        cell.model_dump(mode="json", include={column.key for column in columns})
        | {"cell": wording.cell_name(cell.key).to(language)}
        for cell in cells
    ]
    title = Text("The cells that spend most", "花费最多的单元格").to(language)
    return Table(title=title, columns=columns, rows=rows, currency=grid.currency, simulated=grid.simulated)


def _line(run: BidRun, language: Language) -> str:
    label, name = f"{run.campaign_name} ({run.campaign_id})", wording.OUTCOME_NAMES[run.outcome]
    return Text(f"{label}: {name.en}. {run.reason.en}", f"{label}：{name.zh}。{run.reason.zh}").to(language)


def _facts(run: BidRun) -> dict[str, object]:
    facts = run.model_dump(mode="json", include={"campaign_id", "at", "outcome", "approval_status", "effect"})
    return facts | {MODEL_WRITTEN if run.worded_by_model else "reason": run.reason.en}


def _link(language: Language) -> PageLink:
    return PageLink(label=Text("Bidding", "出价").to(language), path=PAGE)


TOOLS = [Tool(tune_bids, Role.OPERATOR, read_only=False, effect="supersedes"), Tool(get_bids)]

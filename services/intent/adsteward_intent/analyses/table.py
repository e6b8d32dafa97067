"""Every analysis: the cues that ask for it, and the slots that it fills. The first row that is cued wins."""

from collections.abc import Sequence
from dataclasses import dataclass

from adsteward.text import Text
from adsteward_intent.analyses import comparisons, slots
from adsteward_intent.analyses.cues import Choices, Cue
from adsteward_intent.tokens import Phrase


@dataclass(frozen=True)
class Analysis:
    tool: str
    cues: Sequence[Cue]
    slots: Sequence[slots.Slot]
    takes: Choices
    """The particulars that it reads or implies. Any other makes the question one that it cannot answer."""
    limits: Text | None
    """The reply to such a question. With none, the question is left to be read as one about figures."""

    def is_cued_by(self, words: Phrase) -> bool:
        return any(cue.found_in(words) for cue in self.cues)


def _row(tool: str, cues: Sequence[str], fills: Sequence[slots.Slot], takes: str, limits: Text | None) -> Analysis:
    return Analysis(tool, [Cue.of(cue) for cue in cues], fills, Choices.of(takes), limits)


def _only_for(en: str, zh: str) -> Text:
    return Text(
        f"I can {en} for one period, for the account or for some campaigns, and can't narrow it further.",
        f"我可以按一个时间段，为整个账户或指定计划{zh}，无法再进一步筛选。",
    )


_ASKS = "ask|which|show|question|question_mark|copula|past|hedge|some"
_WHOLE = "dimension:campaign|dimension:ad"
_RESULTS = "metric:spend|metric:conversions|metric:revenue|metric:cpa|metric:roas|ratio:cpa"
_MOVES = "moved|particle:up|particle:down|action:raise|action:lower|action:add|action:subtract"
_STEPS = "subject:period_on_period|subject:day_on_day|subject:month_on_month|subject:year_on_year"
_IN_PERIOD = (slots.dates, slots.campaigns)
_BIDS = "unsupported:bid|subject:multipliers"
_LEADS = "subject:leads|subject:won|subject:won_value|subject:won_percent"
_ORDERED = "!not|keep|no|cancel|action|hedge|past|done|ask|which|show|question|copula|other_person|because|targeting"
"""Tuning opens an approval, so a question, a doubt or a report of it must not."""

COMPARISON = _row(
    "compare_periods",
    [
        _STEPS,
        f"metric|ratio|overview {_MOVES} past|copula|done|question|question_mark|participle|moved"
        " !budget !deserving !ahead !request !rank !which !quantity !condition !correction !no !every !follow_up",
        "ask moved period !metric !ratio !budget !status !hedge !speaker !other_person !approvals !follow_up",
    ],
    [comparisons.two_periods, comparisons.figures, slots.campaigns],
    f"campaign|metric|ratio|dimension|earlier|rank|{_STEPS}",
    None,
)

ANALYSES = (
    _row(
        "tune_bids",
        [f"tune {_BIDS} {_ORDERED} !question_mark", f"request tune {_BIDS} {_ORDERED}"],
        [slots.present, slots.campaigns],
        f"{_BIDS}|tune|campaign|dimension:campaign|now",
        Text(
            "I can tune the bids of all campaigns or of some, now. The schedule and limits are on the Bidding page.",
            "我可以立即为全部或指定计划优化出价。运行时间和调整幅度请到「智能出价」页设置。",
        ),
    ),
    _row(
        "get_bids",
        [
            "subject:multipliers !action !particle !not",
            "unsupported:bid show|ask|quantity !action !particle !participle !past !targeting !number !money !share",
        ],
        [slots.present, slots.one_campaign],
        f"{_BIDS}|tune|campaign|dimension:campaign",
        Text(
            'I can show the present bids of one campaign or of all, like "show the bids of c2".',
            "我可以查看单个或全部计划当前的出价，例如「看看 c2 的出价」。",
        ),
    ),
    _row(
        "reallocate_budgets",
        ["subject:allocation !evenly !number !money !share"],
        [slots.present, slots.campaigns],
        "subject:allocation|campaign|dimension:campaign|every:day|hedge|how|shared",
        Text(
            "I can suggest how to split today's total daily budget between all campaigns, or some.",
            "我可以建议如何在全部或指定计划之间分配当前的日预算总额。",
        ),
    ),
    _row(
        "make_briefing",
        [
            "subject:briefing",
            "daily|weekly !metric !ratio !campaign",
            "every:day|every:week write_up !metric !ratio !campaign !dimension",
        ],
        [slots.edition],
        "subject:briefing|every|dimension:ad",
        None,
    ),
    _row(
        "read_ab_test",
        ["subject:test", "significant !metric !ratio", "significant difference|compare|campaign|pronoun"],
        [slots.dates, slots.contest],
        "subject:test|campaign|dimension|metric|ratio|rank",
        Text(
            "I can read a test between campaigns, ad groups, ads or creatives, by CTR, CVR or CPA, for one period.",
            "我可以按点击率、转化率或转化成本，判断一个时间段内计划、广告组、广告或创意之间的测试结果。",
        ),
    ),
    _row(
        "get_lead_results",
        [_LEADS],
        [*_IN_PERIOD, slots.lead_level, slots.lead_order],
        f"{_LEADS}|campaign|dimension|metric:conversions|rank:best|rank:highest",
        Text(
            "For one period, I can rank campaigns, ad groups or creatives by leads, wins, win rate or won value.",
            "我可以按一个时间段，根据店铺线索数、成交数、成交率或成交金额为计划、广告组或创意排名。",
        ),
    ),
    _row(
        "get_profit",
        ["subject:profit", "profitable !rank !which !dimension:campaign", "blended metric:roas|ratio:roas"],
        [slots.dates],
        f"subject:profit|{_RESULTS}|ratio:roas|dimension:ad",
        Text(
            "Profit and blended return are for the whole shop and one period. "
            "For a campaign or a segment, ask for ROAS.",
            "利润和综合 ROI 只能按一个时间段看整个店铺。要看某个计划或细分，可以查它的 ROI。",
        ),
    ),
    _row(
        "find_fatigue",
        ["subject:fatigue", "worn dimension:creative|dimension:ad|piece", "new deserving dimension:creative"],
        _IN_PERIOD,
        f"subject:fatigue|campaign|{_WHOLE}|dimension:creative|metric:ctr|rank|new",
        _only_for("look for worn-out creatives", "查找衰退的素材"),
    ),
    _row(
        "get_pacing",
        [
            "subject:pacing|subject:goal",
            "budget remainder quantity|ask|which|show|question|question_mark !status",
            "budget period:whole_month"
            " !dimension !rank !which !every !limited !ceiling !deserving !scant !enough !action",
            "budget tracking compare",
            "quantity remainder period:whole_month",
            "budget enough|limited period:whole_month|month_end !which !dimension !campaign !some",
            "ahead metric:spend quantity period:whole_month !past !done !request",
            "tempo metric:spend|funds|budget question|question_mark|copula|hedge !rank !which",
            "month_end ask|which|question|question_mark",
        ],
        [slots.month, slots.campaigns],
        f"subject:pacing|subject:goal|campaign|budget|{_WHOLE}|{_RESULTS}|remainder|month_end|every:month|ahead",
        Text(
            "I can show pacing, goals and a forecast for one calendar month, for the account or for some campaigns.",
            "我可以按自然月，查看整个账户或指定计划的消耗进度、目标和月底预测。",
        ),
    ),
    _row(
        "find_budget_limited",
        [
            "limited",
            "budget enough|scant",
            "budget ceiling !number !money",
            "deserving budget|funds|scaling particle:more|action:raise|action:add|scaling",
            "which|ask hedge|deserving particle:more|action:raise|action:add"
            " !metric !ratio !campaign !pronoun !quantity !subject",
            "which|ask scaling !metric !ratio",
        ],
        _IN_PERIOD,
        f"campaign|budget|{_WHOLE}|metric:spend|every:day|rank:best|rank:highest",
        _only_for("look for campaigns that their budget holds back", "查找受预算限制的计划"),
    ),
    _row(
        "find_waste",
        [
            "subject:negatives|subject:waste",
            "waste !metric:clicks !metric:impressions !metric:ctr !metric:cpa !metric:roas",
            "unconverted metric:spend|dimension|which|funds",
            "useless|exclusion dimension:keyword|dimension:search_term|piece !metric !ratio",
            "which action:lower|action:subtract metric:spend|funds hedge !rank !campaign",
        ],
        [*_IN_PERIOD, slots.waste_level],
        "subject:negatives|subject:waste|campaign|budget|dimension|metric:spend|metric:clicks|rank",
        _only_for(
            "look for waste by campaign, ad group, ad, creative, keyword or search term",
            "按计划、广告组、广告、创意、关键词或搜索词查找空耗",
        ),
    ),
    _row(
        "list_alerts",
        ["subject:alerts", f"unusual {_ASKS} !quantity !rank", "tracking faulty|sound"],
        _IN_PERIOD,
        f"subject:alerts|campaign|{_WHOLE}|metric|new|status:active",
        _only_for("list alerts", "列出异常告警"),
    ),
    COMPARISON,
)

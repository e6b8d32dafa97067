"""What the parser says when it calls no tool."""

from collections.abc import Sequence
from decimal import Decimal

from adsteward.text import Text
from adsteward_intent.directory import Directory
from adsteward_intent.types import Json

MOST_CANDIDATES = 8

_EXAMPLES = Text(
    'Try "spend yesterday", "which campaign had the best ROAS last week?" or "set c1\'s daily budget to 500".',
    "可以试试「昨天花了多少」「上周哪个计划 ROI 最高」或「把 c1 的日预算调到 500」。",
)
NOT_UNDERSTOOD = Text(f"I didn't understand that. {_EXAMPLES.en}", f"我没有理解这句话。{_EXAMPLES.zh}")
SOCIAL = {
    "greeting": Text(f"Hello! {_EXAMPLES.en}", f"你好！{_EXAMPLES.zh}"),
    "thanks": Text("You're welcome.", "不客气。"),
    "goodbye": Text("Goodbye.", "再见。"),
    "help": Text(
        "I report on your campaigns for any period, with breakdowns, rankings and comparisons. I check pacing, "
        "profit, waste, tired creatives, A/B tests and alerts, and write briefings. I can say who changed what, and "
        "why a campaign isn't spending. I look up products and make creatives. I can also propose a new or cloned "
        "campaign, a daily budget, a target, tuned bids, negative keywords, a pause, a restart, an undo or a "
        "stop-loss; "
        f"nothing changes until someone approves it. {_EXAMPLES.en}",
        "我可以查询投放计划在任意时间段的效果，并做拆分、排名和对比；可以分析消耗进度、利润、空耗、素材衰退、"
        "A/B 测试和异常，生成日报和周报；可以查操作记录、诊断不起量、查询商品、制作素材；"
        "也可以提交新建或复制计划、调整日预算和出价、添加否词、暂停、恢复、撤销或止损的申请，"
        f"审批通过后才会生效。{_EXAMPLES.zh}",
    ),
}
NOTED = Text("All right.", "好的。")
NOTHING_PROPOSED = Text("All right, I've proposed nothing.", "好的，没有提交任何变更。")
STILL_PENDING = Text(
    'My last proposal stands. Say "cancel" to withdraw it, or tell me what it should be.',
    "刚才的申请仍然有效。要撤回请说「撤回」，也可以告诉我应该改成什么。",
)
WITHDRAWN_IN_DOUBT = Text(
    'That may have been a correction, and I couldn\'t follow it. What should the change be? Say "yes" to propose the '
    "same one again.",
    "这句话像是在更正，但我没有理解。应该改成什么？如果要按原样重新提交，请回复「确认」。",
)
UNCONFIRMED = Text(
    'I\'ve done nothing. To go ahead, ask again, and then answer with just "yes".',
    "没有执行任何操作。如需继续，请重新提出，然后只回复「确认」。",
)
NOTHING_ERASED = Text("All right, I've erased nothing.", "好的，没有清除任何内容。")
ABOUT_ERASURE = Text(
    'I\'ve erased nothing. I erase all of your memories or chats if you say "clear my memory" or "delete my chat '
    'history", and then confirm. A single memory can be deleted in the console.',
    "没有清除任何内容。说「清除长期记忆」或「清空聊天记录」并确认后，我会全部清除；单条记忆可以在控制台删除。",
)
REMEMBER_WHAT = Text(
    'Say it in one message, like "remember that we close on Sundays".', "请一次说完，例如「记住我们周日不发货」。"
)
SEARCH_WHAT = Text(
    'Say what to look for, like "search the docs for refunds".', "请说明要找什么，例如「在知识库里搜退款」。"
)
ONE_AT_A_TIME = Text(
    "That is two requests, and I've done neither. Please send them one at a time.",
    "这是两个请求，我都没有执行。请分开发送。",
)
START_AGAIN = Text(f"Let's start again, in one line. {_EXAMPLES.en}", f"请用一句话重新说明。{_EXAMPLES.zh}")
SKILL_NEEDS_MODEL = Text("A skill needs a model.", "技能需要模型才能运行。")
APPROVE_ELSEWHERE = Text(
    "A proposal can't be approved or rejected in a chat. That happens only in the approvals inbox or in your OA.",
    "对话里不能审批。请在审批页面或 OA 中处理。",
)

UNSUPPORTED = {
    "why": Text(
        "Without a model I can explain only why CPA or ROAS moved, for the account or for some campaigns.",
        "没有模型时，我只能分析整个账户或指定计划的转化成本、ROI 为什么变化。",
    ),
    "forecast": Text(
        'I can forecast only the rest of this month. Ask "are we on target?"',
        "我只能预测到本月底。可以问「这个月预算够不够」。",
    ),
    "analysis": Text(
        'I can\'t narrow that analysis this way. Ask for it alone, like "week over week by campaign" or "daily brief".',
        "这项分析无法这样筛选。请单独提问，例如「各计划环比」或「昨天的日报」。",
    ),
    "goal": Text(
        "Monthly budgets, target CPA or ROAS and margins are set on the Goals page. "
        "I've proposed nothing, and no daily budget has changed.",
        "月预算、目标成本、目标 ROI 和毛利率请在「目标」页面设置。我没有提交申请，日预算也没有变化。",
    ),
    "briefing_schedule": Text(
        "I can write a briefing now. To have one sent regularly, set a schedule on the Reports page.",
        "我可以现在生成简报。如需定期发送，请在「报告」页面设置。",
    ),
    "finding": Text(
        "I don't pick what to change from a finding, so I've proposed nothing. "
        'Ask for the finding, like "where are we wasting money?", and then name the campaigns.',
        "我不会根据分析结论自行挑选要变更的对象，所以没有提交申请。可以先问「哪些计划在空耗」，再告诉我要改哪些计划。",
    ),
    "metric": Text(
        "I don't have that figure. I have impressions, clicks, spend, conversions, revenue, CTR, CPC, CPM, CVR, CPA "
        "and ROAS.",
        "我没有这个指标。可以查询曝光、点击、花费、转化、收入、点击率、CPC、CPM、转化率、CPA 和 ROI。",
    ),
    "dimension": Text(
        "I can't split or filter by that. I can by day, week, month, hour, campaign, ad group, ad, creative, keyword, "
        "search term, channel, device and age group.",
        "我无法按这个维度拆分或筛选。支持日、周、月、小时、计划、广告组、广告、创意、关键词、搜索词、渠道、设备和年龄段。",
    ),
    "average": Text(
        'I don\'t work out averages of totals. Ask for the total, or for the figures "by day".',
        "我不计算日均或平均值。可以查询总数，或「每日数据」。",
    ),
    "threshold": Text(
        'I can\'t tell what that number is for. To find outliers, ask for a ranking, like "worst campaign by CPA".',
        "我不确定其中的数字指什么。要找异常的计划，可以查排名，例如「哪个计划 CPA 最高」。",
    ),
    "advice": Text(
        'I can\'t advise on that without a model. A ranking may help: "which campaign has the worst ROAS?"',
        "没有模型时我无法给出建议。可以先看排名，例如「哪个计划 ROI 最差」。",
    ),
    "steps": Text(
        "I can't work through several steps without a model. Ask for one figure or ranking at a time.",
        "没有模型时我无法分步分析。请一次查一项数据或排名。",
    ),
    "bid": Text(
        'I can\'t change click bids or targeting. I can set a target, like "set the target CPA of c2 to 20".',
        "我无法修改点击出价和定向，但可以设置目标出价，例如「c2 出价改成 50」。",
    ),
    "deletion": Text("I can't delete anything. I can pause a campaign.", "我不能删除任何内容，但可以暂停计划。"),
    "edit": Text(
        "I can't do that. I can create, clone, pause or resume a campaign, "
        "and change its daily budget, bidding target or negative keywords.",
        "我做不了这项操作。我可以新建、复制、暂停或恢复计划，以及调整日预算、目标出价和否定关键词。",
    ),
    "long_budget": Text(
        "Budgets here are daily, for each campaign. Tell me the campaign and the amount per day.",
        "这里的预算是每个计划的日预算。请告诉我计划和每天的金额。",
    ),
    "off_topic": Text(f"I only help with your advertising. {_EXAMPLES.en}", f"我只处理广告投放。{_EXAMPLES.zh}"),
    "schedule": Text(
        "I can't tell exactly when, so I've proposed nothing. Give one change and its day, like \"pause c2 tomorrow\" "
        'or "set c1 to 800 from June 5 to June 7". For a time of day, use the Approvals page.',
        "我无法确定具体时间，所以没有提交申请。请一次说一项变更并写明日期，例如「明天暂停 c2」或"
        "「6月5日到6月7日把 c1 预算调到 800」。如需指定几点，请在审批页面提交。",
    ),
    "condition": Text(
        "I can't act on that condition, so I've proposed nothing. The one rule that I can set is a stop-loss, "
        'like "pause anything that spends 500 without a conversion".',
        "我不能按这个条件执行变更，所以没有提交申请。我能设置的规则只有止损，例如「花了 500 没转化就暂停」。",
    ),
    "currencies": Text(
        "Those budgets are in different currencies, so I can't move money between them. Give each its own amount.",
        "这两个预算的币种不同，无法互相挪动。请分别给出金额。",
    ),
    "by_id": Text(
        "By its id, I can pause or resume an ad group or ad, and set an ad group's daily budget or target. "
        'Say just that, like "pause a06". For figures, ask "spend by ad".',
        "按编号，我可以暂停或恢复广告组和广告，以及调整广告组的日预算或目标出价。请单独说明，例如「暂停 a06」。"
        "查数据可以问「各广告的花费」。",
    ),
    "part": Text(
        'I can\'t change a device, audience or channel, and I need the id of an ad group or ad, like "pause ad a06". '
        "I've proposed nothing.",
        "我不能只调整设备、人群或渠道；广告组和广告需要给出编号，例如「暂停广告 a06」。没有提交申请。",
    ),
}

RESTATE_CHANGE = Text(
    'I\'m not sure what to change, so I\'ve proposed nothing. Say it in one line, like "set c1 to 500" or "pause c2".',
    "我不确定要改什么，所以没有提交申请。请用一句话说明，例如「把 c1 的日预算调到 500」或「暂停 c2」。",
)
RESTATE_IN_FULL = Text(
    "Please say the whole change in a message of its own: what to change, to what, and its day if it isn't for now.",
    "请单独用一句话完整说明：改哪个对象、改成什么；如果不是现在生效，请写明日期。",
)
RESTATE_TARGET = Text(
    'I\'ve proposed nothing. Give the campaign and its new target, like "set the target CPA of c2 to 20".',
    "没有提交申请。请给出计划和新的目标值，例如「c2 出价改成 50」或「c2 目标 ROI 改成 3」。",
)
RESTATE_CLONE = Text(
    'I\'ve proposed nothing. To copy a campaign, say "clone c2 as Spring".',
    "没有提交申请。要复制计划，请说「复制 c2，叫春季大促」。",
)
RESTATE_KEYWORDS = Text(
    "I've proposed nothing. Give one campaign, and each keyword in quotes: "
    'add negative keywords "free", "jobs" to c2. '
    "They are exact matches.",
    "没有提交申请。请给出一个计划，并把每个词放在引号里，例如：给 c2 加否词「免费」「招聘」。这些词按精确匹配处理。",
)
RESTATE_STOP_LOSS = Text(
    'I\'ve proposed nothing. Say the rule like "pause anything that spends 500 in 3 days without a conversion", '
    "or set it on the Mandates page.",
    "没有提交申请。请这样说明规则：「3 天花了 500 没转化就暂停」，或到「授权」页面设置。",
)
UNDO_WHICH = Text(
    'I\'m not sure which change to undo. Say "undo the last change", or choose one on the Approvals page.',
    "我不确定要撤销哪项变更。可以说「撤销上次的修改」，或到审批页面选择。",
)
UNDO_ELSEWHERE = Text("Choose what to undo on the Approvals page.", "请到审批页面选择要撤销的变更。")
ONE_CAMPAIGN_EACH = Text(
    'Give each new campaign its own budget, like "create two campaigns: Spring at 200 a day and Autumn at 300 a day".',
    "请给每个新计划写明预算，例如「新建两个计划：春季每天 200，秋季每天 300」。",
)
WHICH_NAME = Text("What should the new campaign be called?", "新计划叫什么名字？")
WHICH_AMOUNT = Text("What should the daily budget be?", "日预算要调到多少？")
WHICH_PERIOD = Text(
    'Which dates do you mean? For example "last 7 days", "March 4" or "2026-03-01 to 2026-03-15".',
    "你指的是哪些日期？例如「最近 7 天」「3月4日」或「2026-03-01 到 2026-03-15」。",
)
WHICH_RANKING = Text(
    'Ranked by what? For example "which campaign had the highest spend?" or "lowest CPA by device".',
    "按什么排名？例如「哪个计划花费最高」或「哪个设备 CPA 最低」。",
)
WHICH_FIGURE = Text(f"Which figure would you like? {_EXAMPLES.en}", f"你想看哪项数据？{_EXAMPLES.zh}")


def which_budget(label: str) -> Text:
    return Text(
        f'What should the daily budget of {label} be? Give the new amount, or a change such as "by 20%".',
        f"{label} 的日预算要调到多少？请给出新的金额，或「加 20%」这样的幅度。",
    )


def unknown_part(part_id: str) -> Text:
    return Text(
        f"There is no ad group or ad {part_id} here. A campaign's page lists their ids.",
        f"这里没有广告组或广告 {part_id}。编号可以在计划页面查看。",
    )


def which_first_budget(name: str) -> Text:
    return Text(f'What daily budget should "{name}" have?', f"「{name}」的日预算是多少？")


def which_campaign(typed: str, is_known: bool, labels: Sequence[str], total: int) -> Text:
    if not typed:
        lead = Text("", "")
    elif is_known:
        lead = Text(f'"{typed}" fits more than one campaign. ', f"「{typed}」对应多个计划。")
    else:
        lead = Text(f'I can\'t find a campaign called "{typed}". ', f"没有找到叫「{typed}」的计划。")
    if not labels:
        return Text(f"{lead.en}There are no campaigns here yet.", f"{lead.zh}这里还没有投放计划。")
    if total == 1:
        return Text(f"{lead.en}Did you mean {labels[0]}?", f"{lead.zh}你是指 {labels[0]} 吗？")
    lines = "".join(f"\n- {label}" for label in labels) + ("\n- …" if total > len(labels) else "")
    return Text(f"{lead.en}Which campaign do you mean?{lines}", f"{lead.zh}你指的是哪个计划？{lines}")


def confirm(changes: Sequence[Json], campaigns: Directory) -> Text:
    parts = [describe(change, campaigns) for change in changes]
    more = "…" if len(parts) > MOST_CANDIDATES else ""
    parts = parts[:MOST_CANDIDATES]
    return Text(
        f"I've proposed nothing yet. Do you want me to {'; '.join(part.en for part in parts)}{more}?",
        f"我还没有提交申请。要{'；'.join(part.zh for part in parts)}{more}吗？",
    )


def describe(change: Json, campaigns: Directory) -> Text:
    campaign = campaigns.by_id.get(change.get("campaign_id", ""))
    label = campaign.label if campaign else change.get("name", "")
    amount = f"{change.get('daily_budget', '')} {change.get('currency', '')}".strip()
    match change["kind"]:
        case "create_campaign":
            return Text(f'create "{label}" with a daily budget of {amount}', f"新建「{label}」，日预算 {amount}")
        case "set_budget":
            return Text(f"set the daily budget of {label} to {amount}", f"把 {label} 的日预算调到 {amount}")
        case "set_status" if change["status"] == "paused":
            return Text(f"pause {label}", f"暂停 {label}")
        case "set_status":
            return Text(f"resume {label}", f"恢复 {label}")
    step = Decimal(str(change.get("by_amount") or change["by_percent"]))
    size = f"{abs(step)}%" if change.get("by_percent") else f"{abs(step)} {change.get('currency', '')}".strip()
    verb = Text("raise", "提高") if step > 0 else Text("lower", "降低")
    return Text(f"{verb.en} the daily budget of {label} by {size}", f"把 {label} 的日预算{verb.zh} {size}")

"""What each built-in tool does, for people who read Chinese. A model is always told in English."""

from adsteward.agent.tool import ToolListing
from adsteward.text import Language, Text

_IN_CHINESE = {
    "analyst": "把需要多次查询的开放式问题交给分析师，由它调查后汇报结论。",
    "answer_from_documents": "根据店铺公开的资料，回答配送、退换货等问题。",
    "cancel_proposal": "撤回尚未执行的提案。",
    "change_history": "查看谁在什么时候改了什么。",
    "compare_periods": "对比两个时间段的投放数据。",
    "compare_prices": "比较一件商品在各个渠道的价格。",
    "compare_products": "逐项对比几件商品。",
    "describe_product": "查看一件商品的详情。",
    "diagnose_delivery": "排查计划不起量或不消耗的原因。",
    "emergency_pause": "请用户确认是否紧急暂停投放。",
    "explain_change": "拆解转化成本或 ROI 变化的原因。",
    "find_budget_limited": "找出效果好却受预算限制的计划。",
    "find_fatigue": "找出正在衰退的素材。",
    "find_products": "在商品库中查找商品，查看价格和库存。",
    "find_waste": "找出没有带来转化的消耗，并建议否定词。",
    "get_bids": "查看当前的出价系数和调整建议。",
    "get_campaign": "查看一个计划的设置、广告组和广告。",
    "get_lead_results": "查看各计划、广告组或创意带来的线索和成交。",
    "get_pacing": "查看本月的消耗进度、目标和月底预测。",
    "get_profit": "根据店铺订单计算利润和综合 ROI。",
    "guide_shopping": "通过追问了解顾客的需求，再推荐商品。",
    "list_alerts": "列出数据异常和转化跟踪告警。",
    "list_approvals": "列出提案及其审批进度。",
    "list_campaigns": "列出投放计划及其状态和预算。",
    "list_mandates": "列出授权和止损规则。",
    "load_skill": "加载一项技能的说明，在本次对话中持续生效。",
    "make_ad": "制作带文案的广告图。",
    "make_briefing": "生成日报或周报。",
    "make_picture": "用图像模型生成一张图片。",
    "offer_contact_form": "向顾客展示留资表单。",
    "propose_changes": "提交变更提案，批准后才会执行。",
    "propose_stop_loss": "提交止损规则的提案，批准后生效。",
    "query_performance": "查询投放数据，可以筛选、分组和排名。",
    "read_ab_test": "判断 A/B 测试是否已经分出胜负。",
    "reallocate_budgets": "建议如何在计划之间分配日预算。",
    "recall_memories": "查找关于用户的记忆。",
    "remember": "记住用户说的一件事。",
    "request_erasure": "请用户确认是否清空记忆或聊天记录。",
    "search_by_photo": "根据顾客上传的照片查找商品。",
    "search_knowledge": "搜索知识库和以往的对话。",
    "search_products": "按顾客的需求搜索商品。",
    "search_studio": "搜索已有的创意和内容库。",
    "set_goal": "设置月度预算或效果目标。",
    "tune_bids": "立即运行出价优化，可能会提交提案。",
    "undo_change": "提交提案，撤销一项已执行的变更。",
}


def described(tool: ToolListing, language: Language) -> str:
    """A plugin's tool has only its own words."""
    own = tool.spec["function"]["description"]
    return Text(own, _IN_CHINESE.get(tool.name, own)).to(language)

import { catalog } from "~/i18n/catalog";

export const useTrialMessages = catalog({
  en: {
    title: "Tuned against untuned",
    description: "A look ahead in the simulated market. It stores nothing and changes no bid.",
    method:
      "The coming days are played twice, with the same buyers. Tuned, the multipliers move every day within your limits, as if you approved each change. Untuned, they are all 1.",
    advance: (days: number) => `Advance ${days} days`,
    startOver: "Start over",
    limit: (days: number) => `${days} days is as far as it looks.`,
    lift: (days: number) => `Revenue lift over ${days} days`,
    expectedLift: "Expected lift",
    spendChange: "Change in spend",
    noise:
      "A week of orders is noisy, so the lift as drawn can land well to either side of the expected one, which leaves out the luck of who buys. Simulated results promise nothing about a real account.",
    metric: "Figure",
    metrics: { revenue: "Revenue", spend: "Spend", roas: "ROAS" },
    basis: "Basis",
    bases: { drawn: "As drawn", expected: "Expected" },
    date: "Date",
    total: "Total",
    tuned: "Tuned",
    untuned: "Untuned",
    change: "Change",
  },
  zh: {
    title: "调价与不调价对比",
    description: "在模拟市场中向前推演，不保存任何数据，也不改变任何出价。",
    method:
      "用同一批访客把接下来的日子推演两次：一次在你设定的限制内每天调整系数，视同每次变更都获批准；另一次所有系数均为 1。",
    advance: (days: number) => `推进 ${days} 天`,
    startOver: "重新开始",
    limit: (days: number) => `最多推演 ${days} 天。`,
    lift: (days: number) => `${days} 天收入提升`,
    expectedLift: "期望提升",
    spendChange: "花费变化",
    noise:
      "一周的订单波动较大，抽样得到的提升可能明显高于或低于期望值；期望值排除了谁会下单的偶然性。模拟结果不代表真实账户的效果。",
    metric: "指标",
    metrics: { revenue: "收入", spend: "消耗", roas: "ROI" },
    basis: "口径",
    bases: { drawn: "抽样值", expected: "期望值" },
    date: "日期",
    total: "合计",
    tuned: "调价",
    untuned: "不调价",
    change: "变化",
  },
});

# The topics that each service reads, with its consumer groups. Kafka knows a group as `<topic>.<group>`.
approval:
  adsteward.changes.v1: [approval]
  adsteward.proposals.v1: [approval]
bidding:
  adsteward.changes.v1: [bidding]
  adsteward.latest.bids.v1: [bidding]
  adsteward.proposals.v1: [bidding]
campaigns:
  adsteward.campaigns.v1: [campaigns]
  adsteward.changes.v1: [campaigns, campaigns-pins]
creative:
  adsteward.campaigns.v1: [creative]
  adsteward.creatives.v1: [creative]
intent:
  adsteward.chat.intent.v1: [intent]
memory:
  adsteward.changes.v1: [memory]
  adsteward.chat.turns.v1: [memory]
  adsteward.erasures.v1: [memory]
notifications:
  adsteward.notifications.v1: [notifications]
performance:
  adsteward.leads.v1: [performance]
  adsteward.performance.v1: [performance]
  adsteward.rows.v1: [performance]
planner:
  adsteward.chat.planner.v1: [planner]
  adsteward.erasures.v1: [planner]
shop:
  adsteward.changes.v1: [shop]
tool_executor:
  adsteward.changes.v1: [tool_executor]
  adsteward.chat.tools.v1: [tool_executor]
traces:
  adsteward.chat.turns.v1: [traces]
  adsteward.erasures.v1: [traces]

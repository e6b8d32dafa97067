# docs/observability.md says what to do about each. Replicas report the same backlogs, so those take `max`.
groups:
  - name: adsteward-services
    rules:
      - alert: AdstewardServiceDown
        # A stopped container leaves DNS, and so has no `up` that could be 0.
        expr: |
          absent(adsteward_service_up{name="gateway"})
          or absent(adsteward_service_up{name="intent"})
          or absent(adsteward_service_up{name="planner"})
          or absent(adsteward_service_up{name="tool_executor"})
          or absent(adsteward_service_up{name="memory"})
          or absent(adsteward_service_up{name="approval"})
          or absent(adsteward_service_up{name="campaigns"})
          or absent(adsteward_service_up{name="performance"})
          or absent(adsteward_service_up{name="bidding"})
          or absent(adsteward_service_up{name="creative"})
          or absent(adsteward_service_up{name="shop"})
          or absent(adsteward_service_up{name="traces"})
          or absent(adsteward_service_up{name="notifications"})
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "No replica of {{ $labels.name }} answers." }

      - alert: AdstewardStoreUnreadable
        expr: max by (reading) (adsteward_reading_ok) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "The {{ $labels.reading }} can't be read, so its alerts are blind." }

      - alert: AdstewardRequestsFailing
        expr: |
          sum(increase(adsteward_http_requests_total{status=~"5.."}[5m]))
            > clamp_min(0.02 * sum(increase(adsteward_http_requests_total[5m])), 5)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "Over 2% of requests fail." }

      - alert: AdstewardOverloaded
        expr: sum by (reason) (rate(adsteward_refusals_total{reason=~"overloaded|planner_busy"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Work keeps being turned away: {{ $labels.reason }}." }

      - alert: AdstewardMemoryHigh
        expr: adsteward_service_up * on (job, instance) group_left process_resident_memory_bytes > 2 * 2^30
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "A replica of {{ $labels.name }} holds over 2 GiB." }

      - alert: AdstewardRestarting
        expr: adsteward_service_up * on (job, instance) group_left changes(process_start_time_seconds[30m]) >= 3
        labels: { severity: warning }
        annotations: { summary: "A replica of {{ $labels.name }} keeps restarting." }

  - name: adsteward-messages
    rules:
      - alert: AdstewardConsumerLagging
        expr: max by (topic, group) (adsteward_consumer_lag_messages) > 100
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.group }} stays behind on {{ $labels.topic }}." }

      - alert: AdstewardOutboxStuck
        expr: max(adsteward_outbox_oldest_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Messages are not leaving the outbox." }

      - alert: AdstewardDeadLetters
        expr: max by (group) (adsteward_dead_letters) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.group }} has given up on messages." }

  - name: adsteward-agent
    rules:
      - alert: AdstewardTurnsFailing
        expr: |
          sum by (agent) (increase(adsteward_turns_total{outcome="error"}[10m]))
            > clamp_min(0.1 * sum by (agent) (increase(adsteward_turns_total[10m])), 3)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "Over 10% of the {{ $labels.agent }} agent's turns fail." }

      - alert: AdstewardAnswersSlow
        expr: |
          histogram_quantile(0.9, sum by (agent, le) (rate(adsteward_turn_first_token_seconds_bucket[10m]))) > 20
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "The {{ $labels.agent }} agent takes over 20 seconds to begin one answer in ten." }

      - alert: AdstewardModelFailing
        expr: |
          sum by (model) (increase(adsteward_model_calls_total{outcome="error"}[10m]))
            > clamp_min(0.2 * sum by (model) (increase(adsteward_model_calls_total[10m])), 3)
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 20% of calls to {{ $labels.model }} fail." }

      - alert: AdstewardToolFailing
        expr: |
          sum by (tool) (increase(adsteward_tool_calls_total{outcome="error"}[10m]))
            > clamp_min(0.2 * sum by (tool) (increase(adsteward_tool_calls_total[10m])), 3)
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 20% of calls to {{ $labels.tool }} fail." }

      - alert: AdstewardModelCostJumped
        expr: |
          sum by (currency) (increase(adsteward_model_cost_total[1h]))
            > clamp_min(sum by (currency) (increase(adsteward_model_cost_total[1d] offset 1h)) / 2, 10)
        labels: { severity: warning }
        annotations: { summary: "Models cost more {{ $labels.currency }} in an hour than half the day before." }

  - name: adsteward-changes
    rules:
      - alert: AdstewardApprovalWaiting
        expr: max(adsteward_approval_oldest_pending_seconds) > 24 * 3600
        labels: { severity: info }
        annotations: { summary: "A proposal has waited over a day for a decision." }

      - alert: AdstewardChangeNotExecuted
        expr: max(adsteward_change_oldest_unexecuted_seconds) > 10 * 60
        labels: { severity: critical }
        annotations: { summary: "An approved change has waited over 10 minutes." }

      - alert: AdstewardChangeOutcomeUnknown
        expr: max(adsteward_approvals{status="unknown"}) > 0
        for: 10m
        labels: { severity: critical }
        annotations: { summary: "A change was sent, and nobody knows whether it took effect." }

      - alert: AdstewardChangesFailing
        expr: sum(increase(adsteward_changes_total{status=~"failed|partially_executed"}[30m])) >= 3
        labels: { severity: warning }
        annotations: { summary: "Approved changes keep failing." }

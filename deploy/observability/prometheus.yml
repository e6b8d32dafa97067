global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml # beside this file

scrape_configs:
  - job_name: adsteward
    # Compose gives a service's name one address for each replica.
    dns_sd_configs:
      - type: A
        port: 9464
        refresh_interval: 15s
        names:
          - gateway
          - intent
          - planner
          - tool_executor
          - memory
          - approval
          - campaigns
          - performance
          - bidding
          - creative
          - shop
          - traces
          - notifications

# A start for your own values. See docs/kubernetes.md.
image:
  repository: registry.example.com/adsteward

publicUrl: https://ads.example.com
callbackUrl: https://ads-callbacks.example.com
trustedProxies: [10.0.0.0/8]

env:
  ADSTEWARD_QDRANT_URL: http://qdrant.stores.svc:6333
  ADSTEWARD_FILES_URL: s3://my-bucket/adsteward
  OTEL_EXPORTER_OTLP_ENDPOINT: http://otel-collector.monitoring.svc:4318

kafka:
  brokers: ["kafka-1.example.com:9093", "kafka-2.example.com:9093"]
  replicationFactor: 3
  sasl: SCRAM-SHA-512
  tls: { enabled: true, caSecret: kafka-ca, clientSecret: kafka-client }

services:
  performance:
    lagThreshold: 100
    resources:
      requests: { memory: 1Gi }

autoscaling: { enabled: true }
ingress: { enabled: true, className: traefik, tlsSecret: ads-tls }
metrics:
  podMonitor: { enabled: true, labels: { release: prometheus } }

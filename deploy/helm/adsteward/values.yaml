# See docs/kubernetes.md. The stores are not part of this chart.

image:
  repository: "" # where you pushed the image of the Dockerfile
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A Secret of yours. Each key is a setting's name, such as ADSTEWARD_DATABASE_URL.
existingSecret: adsteward

publicUrl: ""
callbackUrl: "" # if OA callbacks have a host of their own
trustedProxies: [] # addresses or networks whose X-Forwarded-For is believed

# Other variables, such as ADSTEWARD_LLM_MODEL or OTEL_EXPORTER_OTLP_ENDPOINT. Quote numbers, "on" and "off".
env: {}

kafka:
  brokers: [] # host:port
  partitions: 6
  replicationFactor: 0 # the brokers' default
  sasl: "" # PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512; the user name and password are in existingSecret
  tls:
    enabled: false
    caSecret: "" # has ca.crt
    clientSecret: "" # has tls.crt and tls.key

# For every service. An entry under `services` overrides any of them.
defaults:
  replicas: 1 # the least, with autoscaling
  maxReplicas: 6
  lagThreshold: 20 # waiting messages for each replica
  cpuThreshold: 600m # for each replica; one process uses little more than one core
  resources:
    requests: { cpu: 100m, memory: 384Mi }
    limits: { memory: 3Gi }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

services:
  gateway: { replicas: 2 }
  approval: { replicas: 2 }
  intent: {}
  planner: { replicas: 2 }
  tool_executor: {}
  memory: {}
  campaigns: {}
  performance: {}
  bidding: {}
  creative: {}
  shop: {}
  traces: {}
  notifications: {}

autoscaling:
  enabled: false # needs KEDA

ingress:
  enabled: false # for the hosts of publicUrl and callbackUrl
  className: ""
  annotations: {}
  tlsSecret: ""

metrics:
  podMonitor:
    enabled: false # needs the Prometheus Operator; without it, pods have prometheus.io annotations
    labels: {}

serviceAccountName: "" # yours, for instance one with a role for S3
extraVolumes: []
extraVolumeMounts: []

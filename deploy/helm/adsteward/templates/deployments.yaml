{{- range $service, $_ := .Values.services }}
{{- $it := list $ $service }}
{{- $own := include "of.values" $it | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "of.metadata" $it | nindent 2 }}
spec:
  {{- if not $.Values.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "of.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "of.labels" $it | nindent 8 }}
      {{- $scrape := $.Values.metrics.podMonitor.enabled | ternary dict (dict "prometheus.io/scrape" "true" "prometheus.io/port" "9464") }}
      annotations: {{ merge $own.podAnnotations $scrape | toJson }}
    spec:
      {{- include "of.pod" $it | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "of.selector" $it | nindent 14 }}
      containers:
        - args: [{{ $service }}]
          {{- include "of.container" $it | nindent 10 }}
          ports:
            - { name: http, containerPort: 8081 }
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe: # asks no store, so that an outage restarts nothing
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          {{- if has $service (list "gateway" "approval") }}
          lifecycle:
            preStop: # requests still arrive until the ingress has heard that this pod is going
              exec: { command: [sleep, "5"] }
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "of.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "of.selector" $it | nindent 6 }}
{{- end }}

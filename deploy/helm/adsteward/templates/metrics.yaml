{{- if .Values.metrics.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "of.metadata" (list $ "metrics") | nindent 2 }}
    {{- range $name, $value := .Values.metrics.podMonitor.labels }}
    {{ $name | quote }}: {{ $value | quote }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "adsteward.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
{{- end }}

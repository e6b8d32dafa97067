{{- if .Values.autoscaling.enabled }}
{{- $kafka := .Values.kafka }}
{{- $hasSecrets := or $kafka.sasl $kafka.tls.caSecret $kafka.tls.clientSecret }}
{{- $mechanisms := dict "" "none" "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512" }}
{{- $consumers := .Files.Get "consumers.yaml" | fromYaml }}
{{- if $hasSecrets }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {{- include "of.metadata" (list $ "kafka") | nindent 2 }}
spec:
  secretTargetRef:
    {{- if $kafka.sasl }}
    - { parameter: username, name: {{ .Values.existingSecret | quote }}, key: ADSTEWARD_KAFKA_USERNAME }
    - { parameter: password, name: {{ .Values.existingSecret | quote }}, key: ADSTEWARD_KAFKA_PASSWORD }
    {{- end }}
    {{- with $kafka.tls.caSecret }}
    - { parameter: ca, name: {{ . | quote }}, key: ca.crt }
    {{- end }}
    {{- with $kafka.tls.clientSecret }}
    - { parameter: cert, name: {{ . | quote }}, key: tls.crt }
    - { parameter: key, name: {{ . | quote }}, key: tls.key }
    {{- end }}
{{- end }}
{{- range $service, $_ := .Values.services }}
{{- $it := list $ $service }}
{{- $own := include "of.values" $it | fromYaml }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "of.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ include "of.name" $it }} }
  minReplicaCount: {{ $own.replicas }}
  maxReplicaCount: {{ max $own.replicas $own.maxReplicas }}
  triggers:
    # Slow work is acknowledged before it is done, so lag alone would not show it.
    - type: cpu
      metricType: AverageValue
      metadata: { value: {{ $own.cpuThreshold | quote }} }
    {{- range $topic, $groups := get $consumers $service | default dict }}
    {{- range $groups }}
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $kafka.brokers | quote }}
        topic: {{ $topic }}
        consumerGroup: {{ $topic }}.{{ . }}
        lagThreshold: "{{ int $own.lagThreshold }}"
        offsetResetPolicy: earliest
        tls: {{ $kafka.tls.enabled | ternary "enable" "disable" }}
        sasl: {{ get $mechanisms $kafka.sasl }}
      {{- if $hasSecrets }}
      authenticationRef: { name: {{ include "of.name" (list $ "kafka") }} }
      {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}

{{/* Those that begin with `of` take a list: the chart's context and a component's name. */}}

{{- define "adsteward.name" -}}
{{- contains "adsteward" .Release.Name | ternary .Release.Name (printf "%s-adsteward" .Release.Name) | trunc 36 | trimSuffix "-" -}}
{{- end }}

{{- define "of.name" -}}
{{ include "adsteward.name" (first .) }}-{{ last . | replace "_" "-" }}
{{- end }}

{{- define "adsteward.selector" -}}
app.kubernetes.io/name: adsteward
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "of.selector" -}}
{{ include "adsteward.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "of.labels" -}}
{{ include "of.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "of.metadata" -}}
name: {{ include "of.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "of.labels" . | nindent 2 }}
{{- end }}

{{- define "of.values" -}}
{{- $values := (first .).Values -}}
{{ mergeOverwrite (deepCopy $values.defaults) (get $values.services (last .) | default dict) | toYaml }}
{{- end }}

{{/* What the services' pods and the migration's have in common. */}}
{{- define "of.pod" -}}
{{- $own := include "of.values" . | fromYaml -}}
{{- with (first .).Values -}}
automountServiceAccountToken: false
enableServiceLinks: false # their variables would begin with ADSTEWARD_, as settings do
{{- with .serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
imagePullSecrets: {{ toJson .imagePullSecrets }}
nodeSelector: {{ toJson $own.nodeSelector }}
tolerations: {{ toJson $own.tolerations }}
affinity: {{ toJson $own.affinity }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
volumes:
  - { name: tmp, emptyDir: {} }
  - { name: home, emptyDir: {} }
  - name: secrets
    secret: { secretName: {{ .existingSecret | quote }}, defaultMode: 288 } # 0440
  {{- with .kafka.tls.caSecret }}
  - name: kafka-ca
    secret: { secretName: {{ . | quote }}, items: [{ key: ca.crt, path: ca.crt }] }
  {{- end }}
  {{- with .kafka.tls.clientSecret }}
  - name: kafka-client
    secret: { secretName: {{ . | quote }}, defaultMode: 288 }
  {{- end }}
  {{- range .extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "of.container" -}}
{{- $root := first . -}}
{{- with $root.Values -}}
name: adsteward
image: "{{ required "Set image.repository to where you pushed the image." .image.repository }}:{{ .image.tag | default $root.Chart.AppVersion }}"
imagePullPolicy: {{ .image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
terminationMessagePolicy: FallbackToLogsOnError
env:
  {{- range $name, $value := include "adsteward.env" $root | fromYaml | merge (deepCopy .env) }}
  - { name: {{ $name | quote }}, value: {{ $value | quote }} }
  {{- end }}
volumeMounts:
  - { name: tmp, mountPath: /tmp }
  - { name: home, mountPath: /home/adsteward }
  - { name: secrets, mountPath: /secrets/services, readOnly: true }
  {{- if .kafka.tls.caSecret }}
  - { name: kafka-ca, mountPath: /secrets/kafka-ca, readOnly: true }
  {{- end }}
  {{- if .kafka.tls.clientSecret }}
  - { name: kafka-client, mountPath: /secrets/kafka-client, readOnly: true }
  {{- end }}
  {{- range .extraVolumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
resources: {{ (include "of.values" . | fromYaml).resources | toJson }}
{{- end }}

{{- define "adsteward.env" -}}
{{- with .Values -}}
ADSTEWARD_SECRETS_DIR: /secrets/services
ADSTEWARD_METRICS_PORT: "9464"
ADSTEWARD_PUBLIC_URL: {{ required "Set publicUrl to the address that users open." .publicUrl | quote }}
{{- with .callbackUrl }}
ADSTEWARD_CALLBACK_URL: {{ . | quote }}
{{- end }}
{{- with .trustedProxies }}
FORWARDED_ALLOW_IPS: {{ join "," . | quote }}
{{- end }}
{{- with .kafka }}
ADSTEWARD_KAFKA_URL: "kafka://{{ join "," .brokers | required "Set kafka.brokers." }}"
ADSTEWARD_KAFKA_PARTITIONS: "{{ .partitions }}"
{{- with .replicationFactor }}
ADSTEWARD_KAFKA_REPLICATION_FACTOR: "{{ . }}"
{{- end }}
{{- with .sasl }}
ADSTEWARD_KAFKA_SASL: {{ . }}
{{- end }}
{{- if .tls.enabled }}
ADSTEWARD_KAFKA_TLS: "on"
{{- else if or .tls.caSecret .tls.clientSecret }}
{{- fail "Kafka's certificates are used only with kafka.tls.enabled." }}
{{- end }}
{{- if .tls.caSecret }}
ADSTEWARD_KAFKA_CA_FILE: /secrets/kafka-ca/ca.crt
{{- end }}
{{- if .tls.clientSecret }}
ADSTEWARD_KAFKA_CERT_FILE: /secrets/kafka-client/tls.crt
ADSTEWARD_KAFKA_KEY_FILE: /secrets/kafka-client/tls.key
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- $it := list $ "migrate" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "of.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "of.labels" $it | nindent 8 }}
      annotations: {{ toJson .Values.defaults.podAnnotations }}
    spec:
      restartPolicy: Never
      {{- include "of.pod" $it | nindent 6 }}
      containers:
        - command: [adsteward, migrate]
          {{- include "of.container" $it | nindent 10 }}

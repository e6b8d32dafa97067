{{- range list "gateway" "approval" }}
---
apiVersion: v1
kind: Service
metadata: {{- include "of.metadata" (list $ .) | nindent 2 }}
spec:
  selector: {{- include "of.selector" (list $ .) | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- end }}
{{- if .Values.ingress.enabled }}
{{- if not .Values.trustedProxies }}
{{- fail "Set trustedProxies to the ingress controller's network, or all clients would share its rate limits." }}
{{- end }}
{{- $public := (urlParse .Values.publicUrl).hostname }}
{{- $callbacks := (urlParse (.Values.callbackUrl | default .Values.publicUrl)).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "of.metadata" (list $ "ingress") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - { secretName: {{ . | quote }}, hosts: {{ list $public $callbacks | uniq | toJson }} }
  {{- end }}
  rules:
    - host: {{ $public | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "of.name" (list $ "gateway") }}, port: { name: http } }
    {{- if ne $callbacks $public }}
    - host: {{ $callbacks | quote }}
      http:
        paths:
          - path: /api/v1/oa/callbacks
            pathType: Prefix
            backend:
              service: { name: {{ include "of.name" (list $ "approval") }}, port: { name: http } }
    {{- end }}
{{- end }}

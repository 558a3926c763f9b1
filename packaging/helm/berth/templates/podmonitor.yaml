{{- if .Values.podMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "berth.name" . }}
  labels: {{- merge (include "berth.labels" . | fromYaml) .Values.podMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: console
      path: /metrics
      interval: {{ quote .Values.podMonitor.interval }}
{{- end }}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "berth.name" . }}
  labels: {{- include "berth.labels" . | nindent 4 }}
data:
  {{- /* The stores' addresses are in the environment, so that a change of them replaces the pods. */}}
  berth.toml: {{ printf "%s\n[cluster]\nlisten = \"%s:9225\"\n" .Values.config (include "berth.anyAddress" .) | toJson }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "berth.name" . }}-tools
  labels: {{- include "berth.labels" . | nindent 4 }}
{{- with .Values.siteTools }}
data:
  {{- range $name, $text := . }}
  {{ $name }}.toml: {{ toJson $text }}
  {{- end }}
{{- end }}
